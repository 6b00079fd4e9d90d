"""From named columns to training and test rows."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from ..monitor import UNWATCHED, Monitor
from ..names import matching_name, several
from ..phrases import count
from ..settings import Setting, Settings
from .columns import Columns, class_column, complete_rows, gathered, number_column
from .rows import (
    FEWEST_ROWS_TO_VALIDATE,
    VALIDATION_SHARE,
    TrainingRows,
    one_hot,
    split_rows,
)


class Split(Settings, frozen=True):
    """Which rows train a model. The rest only score it."""

    share: Annotated[
        float,
        Setting(
            "Training share",
            "The other rows are kept back to test the model.",
            0.05,
            1,
            slider=(0.5, 1),
        ),
    ] = 0.7
    order: Annotated[
        str,
        Setting(
            "Test rows",
            "A random choice keeps the share of each class.",
            choices={"random": "Chosen at random", "time": "The last rows (time order)"},
        ),
    ] = "random"
    seed: Annotated[
        int,
        Setting(
            "Seed",
            "The same seed gives the same split.",
            0,
            2**31 - 1,
            applies=lambda split: split.order == "random",
        ),
    ] = 0


class Part(NamedTuple):
    """Some of the rows. ``y`` is (rows, targets), or (rows,) of places in the list of classes."""

    X: Floats
    y: NDArray[Any]
    #: Where they are in the table, counted from 0.
    places: Ints


class SplitRows(NamedTuple):
    inputs: tuple[str, ...]
    targets: tuple[str, ...]
    #: Those of the training rows first. Empty when the targets are numbers.
    classes: tuple[str, ...]
    split: Split
    training: Part
    test: Part
    #: Places within the training rows.
    validation: Ints
    #: Rows with a blank in a chosen column.
    left_out: int
    #: The same for the same numbers, whichever file they came from.
    fingerprint: str

    @property
    def known_classes(self) -> int:
        return int(self.training.y.max()) + 1 if self.classes else 0

    def for_training(self) -> TrainingRows:
        X, y, _ = self.training
        Y = one_hot(y, self.known_classes) if self.classes else y
        return TrainingRows(X, Y, bool(self.classes), self.validation, self.inputs, self.targets)


def split_columns(
    data: Columns,
    targets: str | Sequence[str],
    inputs: Sequence[str] | None = None,
    *,
    classify: bool = False,
    split: Split = Split(),  # noqa: B008
    monitor: Monitor = UNWATCHED,
) -> SplitRows:
    """Leave out rows with blanks and split the rest. ``inputs`` defaults to all other columns."""
    names = list(data.keys())
    if not all(isinstance(name, str) for name in names):
        raise InvalidValueError("The columns' names must be text.")

    def spelled(chosen: str | Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(matching_name(name, names) or name for name in several(chosen)))

    targets = spelled(targets)
    inputs = spelled((name for name in names if name not in targets) if inputs is None else inputs)
    _check_choice(inputs, targets, classify)
    xs = [number_column(data, name) for name in inputs]
    labels: list[str] = []
    if classify:
        labels, codes = class_column(data, targets[0])
        ys = [codes]
    else:
        ys = [number_column(data, name) for name in targets]
    complete = complete_rows(xs + ys)
    usable = np.flatnonzero(complete)
    if len(usable) < 2:
        raise InvalidValueError(
            f"Training needs at least 2 rows with a value in every chosen column; "
            f"the data have {count(len(usable), 'such row')}."
        )

    def divided(places: Ints, share: float) -> tuple[Ints, Ints]:
        classes = ys[0][places].astype(np.intp) if classify else None
        return split_rows(len(places), share, split.seed, classes, split.order == "time")

    training, test = (
        Part(gathered(xs, usable[part], monitor), gathered(ys, usable[part]), usable[part])
        for part in divided(usable, split.share)
    )
    enough = len(training.places) >= FEWEST_ROWS_TO_VALIDATE
    validation = divided(training.places, 1 - VALIDATION_SHARE if enough else 1)[1]
    if classify:
        labels, training, test = _known_classes_first(labels, training, test)
    digest = hashlib.blake2b(digest_size=8)
    for column in xs + ys:
        monitor.check()
        digest.update(column[usable].data)
    left_out = len(complete) - len(usable)
    return SplitRows(
        inputs,
        targets,
        tuple(labels),
        split,
        training,
        test,
        validation,
        left_out,
        digest.hexdigest(),
    )


def _check_choice(inputs: Sequence[str], targets: Sequence[str], classify: bool) -> None:
    if not targets:
        raise InvalidValueError("Choose a column to predict.", "targets")
    if not inputs:
        raise InvalidValueError("Choose at least one input.", "inputs")
    if classify and len(targets) > 1:
        raise InvalidValueError("Classes are predicted for one target at a time.", "targets")
    for name in set(inputs) & set(targets):
        raise InvalidValueError(f"“{name}” cannot be both an input and a target.", "inputs")


def _known_classes_first(
    labels: list[str], training: Part, test: Part
) -> tuple[list[str], Part, Part]:
    """A model has outputs only for the classes it saw, yet a test row may hold another."""
    seen, tested = (part.y[:, 0].astype(np.intp) for part in (training, test))
    order = np.concatenate([np.unique(seen), np.setdiff1d(tested, seen)])
    place = np.zeros(len(labels), dtype=np.intp)
    place[order] = np.arange(len(order))
    ordered = [labels[index] for index in order]
    return ordered, training._replace(y=place[seen]), test._replace(y=place[tested])
