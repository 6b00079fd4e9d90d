import json

import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.formats.maps import read_entries

from ..samples import links_of


def test_every_sample_map_gives_its_figures(shared):
    for file, about in json.loads((shared / "maps" / "expected.json").read_text()).items():
        entries = read_entries(shared / "maps" / file)
        for entry, expected in zip(entries, about["maps"].values(), strict=True):
            weights = entry.map.weights
            assert len(weights) == expected["concepts"], file
            assert np.count_nonzero(weights) == expected["connections"], file
            assert weights.sum() == pytest.approx(expected["sum_weights"]), file
            assert abs(weights).sum() == pytest.approx(expected["sum_abs_weights"]), file
            if edge := expected["edge"]:
                assert entry.map.weight(edge["source"], edge["target"]) == edge["weight"]
                assert weights[edge["source_index"], edge["target_index"]] == edge["weight"]
            for saved, scenario in zip(entry.scenarios, expected.get("scenarios", []), strict=True):
                assert saved.name == scenario["name"].strip()
                assert set(saved.hold.values()) == set(scenario["clamps"].values())


def test_awkward_spellings_read_as_the_clean_file_or_are_refused(shared):
    clean = fs.read_map(shared / "awkward" / "clean.csv")
    for path in (shared / "awkward").iterdir():
        if path.name.startswith("refuse-"):
            with pytest.raises(fs.FCMError, match=r"cell C\d.*“A” → “B”"):
                fs.read_map(path)
        else:
            found = fs.read_map(path)
            assert (set(found.names), links_of(found)) == (set(clean.names), links_of(clean)), path


def test_data_sets_read_as_numpy_reads_them(shared):
    for path in (shared / "datasets").glob("*.csv"):
        table = fs.read_table(path)
        assert (table.has_header, table.notes) == (False, ())
        assert np.array_equal(table.numbers(), np.loadtxt(path, delimiter=","))
