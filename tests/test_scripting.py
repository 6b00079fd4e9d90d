"""What scripts pass: labelled data, NumPy's scalars, and arguments of the wrong kind."""

from multiprocessing.reduction import ForkingPickler

import numpy as np
import pytest

import fcmstudio as fs

NAMES = ["A", "B", "C"]
WEIGHTS = np.array([[0, -0.3, 0.1], [0.5, 0, 0.4], [0, 0.2, 0]])
MAP = fs.CognitiveMap.from_matrix(NAMES, WEIGHTS, external=["A"])
SLOW = MAP.with_links(link.replace(delays=(0, 1)) for link in MAP.links)
ROWS = np.random.default_rng(0).random((12, 3))
SCENARIO = fs.Scenario(hold={"A": 0})
TURN = [2, 0, 1]


class Labelled:
    """As much of a pandas frame or series as we use."""

    def __init__(self, values, *axes):
        self._values, self.axes, self.ndim = np.asarray(values), axes, len(axes)

    def __iter__(self):
        return iter(self.axes[-1])

    def __len__(self):
        return len(self._values)

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self._values, dtype)


class Series(Labelled):
    def items(self):
        return zip(self.axes[0], self._values, strict=True)


def square(values, rows=(1, 0, 2), columns=TURN):
    labels = ([NAMES[at] for at in axis] for axis in (rows, columns))
    return Labelled(np.asarray(values)[np.ix_(rows, columns)], *labels)


def turned(values):
    values = np.asarray(values)
    return Labelled(values[..., TURN], *map(range, values.shape[:-1]), ["C", "A", "B"])


def test_a_frame_of_weights_is_matched_by_its_labels():
    built = fs.CognitiveMap.from_matrix(NAMES, square(WEIGHTS), turned([0.1, 0.2, 0.3]))
    assert (built.weights == WEIGHTS).all()
    assert built.initial.tolist() == [0.1, 0.2, 0.3]


@pytest.mark.parametrize("axes", [(range(3), "CAB"), ("CAB", range(3))])
def test_a_side_without_labels_follows_the_other(axes):
    frame = Labelled(WEIGHTS[np.ix_(TURN, TURN)], *axes)
    assert (fs.CognitiveMap.from_matrix(NAMES, frame).weights == WEIGHTS).all()


@pytest.mark.parametrize("labels", [range(3), "xyz", "ABz"])
def test_other_labels_leave_the_order_to_decide(labels):
    frame = Labelled(WEIGHTS, labels, labels)
    assert (fs.CognitiveMap.from_matrix(NAMES, frame).weights == WEIGHTS).all()


def test_labels_that_fit_neither_way_are_refused():
    with pytest.raises(fs.InvalidValueError, match="“C” is not among them"):
        fs.CognitiveMap.from_matrix(NAMES, Labelled(WEIGHTS, "BAz", "BAz"))


@pytest.mark.parametrize(
    "result",
    [
        lambda given: fs.simulate(MAP, start=given(ROWS[0])).final,
        lambda given: fs.simulate_many(MAP, starts=given(ROWS)).finals,
        lambda given: fs.simulate_many(MAP, hold=given([[0, np.nan, 1]])).finals,
        lambda given: fs.simulate(SLOW, past=given(ROWS)).states[1],
        lambda given: MAP.to_real(given(ROWS)),
        lambda given: MAP.from_real(given(ROWS)),
        lambda given: fs.lever_reach(MAP, ["A", "B"]).shares(given(ROWS))[:, 2],
        lambda given: fs.train_hebbian(MAP, given(ROWS)).map.weights,
        lambda given: fs.learn_map(NAMES, [given(ROWS)]).map.weights,
        lambda given: fs.learn_map(NAMES, given(ROWS)).map.weights,
        lambda given: (
            fs.aggregate(
                [MAP.with_weights(WEIGHTS * n / 2).replace(name=NAMES[n]) for n in range(3)],
                weights=given([1, 2, 5]),
            ).map.weights
        ),
    ],
)
def test_columns_are_matched_by_their_labels(result):
    assert np.allclose(result(turned), result(np.array))


def test_a_table_serves_as_an_array_of_rows():
    table = fs.table_from_text("B\tA\n0\t0.5\n-0.3\t0\n")
    built = fs.CognitiveMap.from_matrix(["A", "B"], table)
    assert built.weights.tolist() == [[0, -0.3], [0.5, 0]]


def test_experts_answers_are_matched_by_their_labels():
    terms = np.where(WEIGHTS > 0, "positive", "none")
    opinions = {"A": square(terms), "B": terms.T, "C": terms.T}
    panel = fs.ExpertPanel.from_matrices(NAMES, opinions, credibility=turned([1, 0, 0]))
    assert np.allclose(panel.combine().weights, 0.5 * (WEIGHTS > 0))
    drawn = fs.uncertainty(MAP, SCENARIO, samples=1, answers=[square(WEIGHTS)])
    assert np.allclose(drawn.changes[0], drawn.nominal.change)


def test_inner_weights_are_matched_by_their_labels():
    model = fs.MPFCM(inner_weights=square(WEIGHTS)).fit(ROWS, ROWS.sum(axis=1), names=NAMES)
    assert (model.inner_weights_ == WEIGHTS).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fs.simulate(WEIGHTS), "“cognitive_map” must be .* CognitiveMap, not ndarray"),
        (lambda: fs.simulate(MAP, dynamics="kosko"), "“dynamics” must be .* Dynamics, not str"),
        (lambda: fs.run_scenario(MAP, fs.Dynamics(), SCENARIO), "“scenario”"),
        (lambda: fs.sensitivity(MAP, ["A"]), "“target” must be text"),
        (lambda: fs.simulate_many(MAP, hold={"A": 0}), "Held levels must be numbers"),
        (lambda: fs.compare_scenarios(MAP, [{"A": 0}]), "“scenarios”"),
        (lambda: fs.with_participants(fs.Project(), ["a.csv"]), "“maps”"),
        (lambda: fs.robustness(MAP, SCENARIO, variants={"Tanh": "tanh"}), "“variants”"),
        (lambda: fs.resume(fs.simulate(MAP), 1.5), "“step” must be a whole number"),
        (lambda: fs.sweep_slope(MAP, "B", [1], starts=0), "at least one start"),
        (lambda: fs.Project().with_maps(MAP), "must be a list"),
        (lambda: fs.similarity([MAP]), "Study"),
        (lambda: fs.aggregate(MAP), "“maps”"),
        (lambda: fs.read_map(None), "“path”"),
        (lambda: fs.train_model("mpfcm", ROWS, "A"), "“data”"),
        (lambda: fs.Scenario({"A": 0.2}), "“name” must be text"),
        (lambda: fs.Scenario(hold=["A"]), "“hold” must be a dict"),
        (lambda: fs.Scenario(links={"AB": 0.2}), "pair"),
        (lambda: MAP.with_initial([1, 0, 0]), "must be a dict"),
        (lambda: fs.CognitiveMap.from_matrix(set(NAMES), WEIGHTS), "need an order"),
        (lambda: fs.ExpertPanel.from_matrices(NAMES, [], "fcmpy"), "“scale”"),
        (lambda: fs.ExpertPanel.from_matrices(NAMES, []).combine("fuzzy"), "Combination"),
        (lambda: fs.scenario_by_group(fs.Study([MAP]), SCENARIO)["Evryone"], "“Everyone”"),
        (lambda: fs.Study([MAP], {"A": "B"}), "“dictionary” must be a NameDictionary"),
        (lambda: fs.Study([MAP]).index(0), "“label” must be text"),
        (lambda: fs.Participant(MAP, 1), "“group” must be text"),
        (lambda: fs.NameDictionary().with_themes([("A",)]), "“pairs” needs 2 values"),
        (lambda: fs.NameDictionary().merged("A", "B", "yes"), "“opposite” must be True or False"),
        (lambda: fs.Scale(["low", "high"]), "“terms” must be a Term"),
        (lambda: fs.report_parts(fs.Project(), omit=None), "“omit” must be a list"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(fs.InvalidValueError, match=message):
        call()


def test_a_frames_column_names_are_not_written_as_its_rows(tmp_path):
    with pytest.raises(fs.InvalidValueError, match="list of cells"):
        fs.write_table(tmp_path / "a.csv", NAMES, turned(ROWS))


def test_public_functions_can_be_sent_to_other_processes():
    assert ForkingPickler.loads(ForkingPickler.dumps(fs.simulate)) is fs.simulate


def test_numpy_scalars_are_saved(tmp_path):
    concept = fs.Concept(np.int64(0), np.str_("A"), external=np.True_)
    project = fs.Project().with_maps([fs.CognitiveMap((concept,), name=np.str_("P1"))])
    fs.save_project(project, tmp_path / "a.fcmproj")
    assert fs.load_project(tmp_path / "a.fcmproj") == project


@pytest.mark.parametrize("wrong", [MAP, fs.Project().with_maps([MAP.replace(notes=None)])])
def test_a_file_that_would_not_open_does_not_replace_a_good_one(tmp_path, wrong):
    path, good = tmp_path / "a.fcmproj", fs.Project().with_maps([MAP])
    fs.save_project(good, path)
    with pytest.raises(fs.InvalidValueError):
        fs.save_project(wrong, path)
    assert fs.load_project(path) == good


def test_a_series_stands_for_a_dict_and_an_array_for_a_list():
    def best(given):
        levers, costs = given([0.25, 0.75], "AB"), given([3, 2], "AB")
        found = fs.search_policies(MAP, levers, given([-1], "C"), most=2.0, costs=costs)
        return [(row.levels, row.score, row.cost) for row in found.ranked]

    assert best(Series) == best(lambda values, names: dict(zip(names, values, strict=True)))
    assert fs.simulate(MAP, off=np.array(["A", "B"]))["C"] == 0.5


def test_a_scenario_cuts_a_link_whose_delays_cancel():
    passing = MAP.replace(links=(fs.Link(0, 1, 0, delays=(0.5, -0.5)),))
    assert fs.run_scenario(passing, SCENARIO).peak[1] < 0
    assert fs.run_scenario(passing, fs.Scenario(hold={"A": 0}, links={("A", "B"): 0})).peak[1] == 0
