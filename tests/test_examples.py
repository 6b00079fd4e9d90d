"""The example projects, and the scripts in examples/. tests/gui/gallery follows the notes."""

import re
import runpy
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.assets import ASSETS
from fcmstudio.engine.maps.layout.cards import card_sizes
from fcmstudio.project.aggregates import with_updated_aggregates

SCRIPTS = Path(__file__).parents[1] / "examples"
PROJECTS = [name for name, example in fs.EXAMPLES.items() if example.path]
#: Patterns that each script must print.
PRINTS = {
    "daily_choices": ["08:00 Walk\n11:00 Work\n14:00 Nap\n17:00 Work"],
    "hebbian_weather": [
        r"Rain: \+0\.4",
        r"Sunshine: -0\.4",
        r"0\.9: rain 0\.9",
        r"0\.2: rain 0\.0",
    ],
    "learn_from_series": [r"Largest error: 0\.0"],
    "made_up_study": ["Merging 'Car trafic'", r"Residents.* \+0\.0", r"Shopkeepers.* -0\.0"],
    "predator_and_prey": [r"\n 400 +\d+ +\d+"],
    "stress_and_sleep": [r"Baseline +0\.65 +0\.27", "Best: Daily exercise"],
    "tipping_and_cycles": [r"2: Grass ends at 0\.50\n", r"0\.04 or 0\.96", "Repeats every 8"],
    "train_models": [r"Greenhouse: test RMSE 0\.[34]", "Farm sites: test RMSE 2", "day: 1[34]"],
    "two_experts": ["Most disputed: Social media -> Mood", r"-0\.17\n.*\+0\.16"],
}


def test_no_project_or_script_is_left_out():
    assert {path.stem for path in (ASSETS / "examples").iterdir()} == set(PROJECTS)
    # That one needs data sets, and is run by tests/engine/models/anfis.
    assert {path.stem for path in SCRIPTS.glob("*.py")} == {*PRINTS, "anfis_benchmarks"}


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_is_laid_out_and_up_to_date(name):
    project = fs.load_example(name)
    assert with_updated_aggregates(project) == project
    for each in project.maps:
        places = np.array([(concept.x, concept.y) for concept in each.concepts], dtype=float)
        sizes = card_sizes(each)
        for a, b in combinations(range(len(places)), 2):
            assert (abs(places[a] - places[b]) > (sizes[a] + sizes[b]) / 2 + 20).any()


def test_asking_for_what_is_not_a_project_says_what_is():
    with pytest.raises(fs.UnknownNameError, match="stress"):
        fs.load_example("stres")
    with pytest.raises(fs.InvalidValueError, match="sample_data"):
        fs.load_example("anfis")


@pytest.mark.parametrize("name", PRINTS)
def test_a_script_prints_its_findings_and_leaves_no_file(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(SCRIPTS / f"{name}.py"), run_name="__main__")
    printed = capsys.readouterr().out
    for pattern in PRINTS[name]:
        assert re.search(pattern, printed), printed
    assert printed.isascii()
    assert not list(tmp_path.iterdir())


def test_each_agent_steps_its_own_map_once_a_tick():
    prey = runpy.run_path(str(SCRIPTS / "predator_and_prey.py"))["World"]().prey
    threatened = np.arange(len(prey.energy)) % 2
    senses = {"Predator near": threatened, "Food near": 0.8, "Low energy": 0.6}
    first = prey.decide(senses)
    assert first[0] == first[1]  # fear has risen, but has not reached an action
    for _ in range(2):
        actions = prey.decide(senses)
    assert actions.tolist() == np.where(threatened, "Flee", "Graze").tolist()
    alone = fs.simulate(prey.mind.map, prey.mind.dynamics, hold={"Predator near": 1})
    assert prey.states[1] == pytest.approx(alone.states[3])
