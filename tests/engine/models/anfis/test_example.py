import sys

import numpy as np
import pytest

from examples import anfis_benchmarks as example


def test_runs_the_sets_that_the_folder_holds_and_names_the_rest(tmp_path, monkeypatch, capsys):
    X = np.random.default_rng(0).normal(size=(60, 4))
    np.savetxt(tmp_path / "plant_dataset.csv", np.c_[X, X.sum(axis=1)], "%.5f", ",")
    monkeypatch.setattr(sys, "argv", ["anfis_benchmarks.py", str(tmp_path)])
    assert example.main() == 1
    printed = capsys.readouterr()
    assert printed.out.splitlines()[2].split()[:5] == ["plant", "hybrid", "17", "1.0000", "1.0000"]
    assert "pulsar.csv" in printed.err


def test_listed_rows_are_held_out(tmp_path):
    np.savetxt(tmp_path / "wine.csv", np.arange(18).reshape(6, 3), "%d", ",")
    (tmp_path / "wine.test-rows.txt").write_text("1 4\n")
    training, test = example.load(tmp_path, example.DATA_SETS[2])
    assert (training.y.tolist(), test.y.tolist()) == ([2, 8, 11, 17], [5, 14])


@pytest.mark.parametrize(("place", "parameters", "least"), [(0, 17, 0.961), (1, 82, 0.89)])
def test_hybrid_on_real_data(shared, place, parameters, least):
    data_set = example.DATA_SETS[place]
    model = example.model_for(data_set, "hybrid", 0)
    assert example.trial(data_set, model, *example.load(shared / "datasets", data_set))[1] > least
    assert model.n_parameters_ == parameters
