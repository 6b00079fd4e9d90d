"""Hybrid learning: the premises are searched for, and the consequents are solved for."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ..validating import lead
from .basis import Basis, rule_basis
from .caution import anchors, blended, plain_formula
from .consequents import Consequents, ConsequentSolver
from .layout import AUTO, checked_layout
from .placement import Curvature, Start, cluster_count, grid_start
from .premises import MOST_TUNED_SHRINKAGE, Evaluation, PremiseCost
from .scaling import sample_of
from .search import descend, fly
from .simplifying import distinct, simplified
from .training import Trained, Training

MOST_TUNED_TERMS = 600
SWARM_ROWS, MOST_SWARM_TERMS = 800, 110
#: The share of the validation loss that must be gained to count as progress.
_PROGRESS = 0.02
_MENDING_EPOCHS = 10
_LEAST_EVIDENCE, _MOSTLY = 1.0, 0.8
_NO_BETTER = "The rules did no better than one plain formula."
_ONE_RULE = "No input sets a condition, so there is one rule and the model is linear."


def tuning_rows(rows: int, classify: bool) -> int:
    """Premises and penalties are chosen on at most this many rows. The last solve uses them all."""
    # A row's class tells less than a number does.
    return min(max(3_000 if classify else 1_500, rows // 20), 20_000)


class _Candidate(NamedTuple):
    start: Start
    premises: Floats
    #: Its penalties hold for ``premises``, but its weights are those of the start.
    fitted: Consequents
    #: The loss of each validation row.
    losses: Floats
    #: The epoch that the premises are from. The first is the start.
    epoch: int = 1


class HybridLearning:
    def __init__(self, job: Training) -> None:
        self._job, self._tick, self._recorder = job, job.monitor.check, job.recorder()
        fit, validation = job.rows.held_out(int(job.rng.integers(2**32)), job.monitor)
        self._most_rows = tuning_rows(job.data.rows, job.data.classify)
        self._validated = len(validation) > 0
        self._fit, self._validation = (
            job.data.take(sample_of(rows, self._most_rows, job.rng))
            for rows in (fit, validation if self._validated else fit)
        )
        self._plane = ConsequentSolver(Basis(len(job.spans)), self._fit, self._tick).plane()
        self._plain_losses = self._losses(self._plane)
        self._all = job.data.take(sample_of(np.arange(job.data.rows), self._most_rows, job.rng))
        #: The validation loss and the epoch of the last progress.
        self._milestone = math.inf, 1

    def start(self) -> Start:
        job, settings = self._job, self._job.settings
        if settings.n_mf != AUTO:
            return grid_start(checked_layout(settings.n_mf, len(job.spans)), self._fit, settings)
        curvature, rules = Curvature(self._fit, self._plane), cluster_count(settings, job.data)
        if rules == 1 or not len(curvature.inputs):
            return self._one_rule()
        if settings.solver == "pso":
            return grid_start(curvature.grid(), self._fit, settings)
        return curvature.clusters(rules, settings, job.rng)

    def _one_rule(self) -> Start:
        return grid_start((1,) * len(self._job.spans), self._fit, self._job.settings)

    def train(self) -> Trained:
        job, settings = self._job, self._job.settings
        best = first = self._untuned(self.start())
        if not first.start.rules.split:
            return self._finished(first, _ONE_RULE)
        tunable = first.start.terms <= MOST_TUNED_TERMS
        if tunable and settings.epochs > 1 and not job.monitor.stopping:
            best = self._tuned(first)
        if job.monitor.stopping:
            return self._finished(best)

        notes, optional = [], settings.n_mf == AUTO and not settings.n_rules
        if lead(best.losses, self._plain_losses) < self._lead_needed(first.fitted):
            if optional:
                return self._plain()
            notes.append(_NO_BETTER)
        if not tunable:
            notes.append("There are too many rules to train their membership functions.")
        elif best is first and settings.epochs > 1:
            notes.append("Training left the membership functions as they began: no move helped.")

        job.monitor.progress(0.7, "Finishing on all training rows")
        if tunable and best.start.rules.clustered:
            cost = PremiseCost(best.start, best.fitted, self._fit, self._tick)
            start, premises = simplified(best.start, best.premises, cost, optional)
            if not start.rules.split:
                return self._plain()
            best = best._replace(start=start, premises=premises)
        if settings.solver == "gradient" and best.epoch > 1:
            best = self._on_all_rows(best, self._milestone[1])
        while optional and not job.monitor.stopping:
            start, premises = distinct(best.start, best.premises, self._all.design)
            if start.rules.count == best.start.rules.count:
                break
            best = self._on_all_rows(best._replace(start=start, premises=premises), _MENDING_EPOCHS)
        return self._finished(best, *notes)

    def _plain(self) -> Trained:
        start = self._one_rule()
        kept = _Candidate(start, start.initial, self._plane, self._plain_losses)
        return self._finished(kept, f"{_NO_BETTER} The model is that formula.")

    def _lead_needed(self, rules: Consequents) -> float:
        """The standard errors by which rules must beat one formula on the validation rows."""
        design, targets, classify = self._fit
        # Both the evidence and the lead take every row for a new case.
        cases = len(np.unique(design.sum(axis=0) + targets[0])) / self._fit.rows
        if cases < _MOSTLY and not classify:
            return min(1 / math.sqrt(cases), 2.5)
        if rules.evidence < self._plane.evidence + _LEAST_EVIDENCE:
            return 1
        return 0.5 if self._job.rows.in_order else -1

    def _losses(self, fitted: Consequents) -> Floats:
        return ConsequentSolver(fitted.basis, self._validation, self._tick).losses(fitted.weights)

    def _record(self, of: _Candidate, training: Floats, swarm: Floats | None = None) -> None:
        validation = float(of.losses.mean()) if self._validated else None
        self._recorder.add(of.start.rules, of.premises, (float(training.mean()), validation), swarm)

    def _untuned(self, start: Start) -> _Candidate:
        basis = rule_basis(start.rules, start.initial, start.sloped, self._fit)
        solver = ConsequentSolver(basis, self._fit, self._tick)
        fitted = solver.shrunk(self._plane) if start.rules.split else self._plane
        first = _Candidate(start, start.initial, fitted, self._losses(fitted))
        self._record(first, solver.losses(fitted.weights))
        return first

    def _tuned(self, first: _Candidate) -> _Candidate:
        """The premises that validate best on the way, unless the start is clearly better."""
        job, start, best = self._job, first.start, first
        fitted = first.fitted._replace(shrinkage=min(first.fitted.shrinkage, MOST_TUNED_SHRINKAGE))
        cost = PremiseCost(start, fitted, self._fit, self._tick)

        def on_epoch(at: Evaluation, swarm: Floats | None) -> bool:
            nonlocal best
            epoch = self._recorder.epochs + 1
            latest = _Candidate(
                start, at.premises, fitted, cost.losses(at, self._validation), epoch
            )
            self._record(latest, cost.losses(at), swarm)
            if best is first or latest.losses.mean() < best.losses.mean():
                best = latest
            return self._goes_on(epoch, float(latest.losses.mean()))

        if job.settings.solver == "gradient":
            descend(job, start, start.initial, cost, on_epoch)
        else:
            few = self._fit.take(sample_of(np.arange(self._fit.rows), SWARM_ROWS, job.rng))
            small = start if start.terms <= MOST_SWARM_TERMS else start._replace(sloped=[])
            fly(job, start, cost, PremiseCost(small, fitted, few, self._tick), on_epoch)
        unmoved = np.array_equal(best.premises, start.initial)
        return first if unmoved or lead(first.losses, best.losses) > 1 else best

    def _goes_on(self, epoch: int, loss: float) -> bool:
        settings, monitor = self._job.settings, self._job.monitor
        if loss < (1 - _PROGRESS) * self._milestone[0]:
            self._milestone = loss, epoch
        progressed, patience = self._milestone[1], settings.patience or settings.epochs
        # A search that has paid so far earns a longer wait.
        end = min(progressed + max(patience, min(progressed // 2, 8 * patience)), settings.epochs)
        monitor.progress(0.7 * epoch / end, f"Epoch {epoch:,}")
        return epoch < end and not monitor.stopping

    def _on_all_rows(self, of: _Candidate, epochs: int) -> _Candidate:
        """More epochs, now that the validation rows have served."""
        job, steps = self._job, [of.premises]

        def on_epoch(at: Evaluation, _: Floats | None) -> bool:
            steps.append(at.premises)
            return len(steps) < epochs and not job.monitor.stopping

        cost = PremiseCost(of.start, of.fitted, self._all, self._tick)
        descend(job, of.start, of.premises, cost, on_epoch)
        return of._replace(premises=steps[-1])

    def _finished(self, of: _Candidate, *notes: str) -> Trained:
        rules, (_, _, ridge, shrinkage, _) = of.start.rules, of.fitted
        stopped, tick = self._job.monitor.stopping, self._tick
        data = self._fit if stopped else self._job.data
        basis = rule_basis(rules, of.premises, of.start.sloped, self._fit)
        if not rules.split:
            weights = plain_formula(data, tick).weights
            consequents = basis.consequents(weights, 1, tick)
            return Trained(of.start, of.premises, consequents, self._recorder, notes)

        plane = plain_formula(self._all, tick)
        doubt = 0.0 if stopped else min(1, of.losses.mean() / (self._plain_losses.mean() + 1e-300))
        solver = ConsequentSolver(basis, data, tick, anchors(data, plane, doubt))
        if self._validated and data.rows > 2 * self._fit.rows and not data.classify:
            fitted = solver.validated(ridge, self._validation)
        else:
            fitted = solver.solve(ridge, shrinkage, of.fitted)
        weights = blended(fitted, plane, doubt, data)
        consequents = basis.consequents(weights, rules.count, tick)
        return Trained(
            of.start, of.premises, consequents, self._recorder, notes, fitted.shrinkage, doubt
        )
