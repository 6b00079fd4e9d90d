import msgspec
import pytest

import fcmstudio as fs
from fcmstudio.engine.analysis.settings import Sampling
from fcmstudio.project.analysis import SavedAnalysis
from tests.engine.analysis.maps import linked

CHOICES = SavedAnalysis(
    targets={1: 1, 2: -1},
    swept=0,
    examined=2,
    sampling=Sampling(seed=7),
    goals={2: 0.4},
    controls={0: (0.0, 0.5), 2: (0.0, 1.0)},
)


@pytest.mark.parametrize("choices", [CHOICES, SavedAnalysis(targets={})])
def test_choices_survive_the_project_file(tmp_path, choices):
    project = fs.Project().with_maps([fs.MapEntry(linked("ABC", AB=1), analysis=choices)])
    fs.save_project(project, tmp_path / "saved.fcm")
    assert fs.load_project(tmp_path / "saved.fcm") == project


def test_a_deleted_concept_leaves_the_choices():
    left = CHOICES.within(linked("ABC").without([2]))
    assert left == CHOICES.replace(targets={1: 1}, examined=None, goals={}, controls={0: (0, 0.5)})


def test_targets_are_suggested_until_chosen():
    m = linked("ABC", AB=1, BC=0.1)
    assert list(SavedAnalysis().named_targets(m)) == ["C", "B"]
    assert CHOICES.named_targets(m) == {"B": 1, "C": -1}


@pytest.mark.parametrize(
    "text", ['{"targets": {"1": 2}}', '{"controls": {"1": [1, 0]}}', '{"goals": {"1": 1e300}}']
)
def test_inconsistent_choices_are_refused(text):
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(text, type=SavedAnalysis)
