"""From training rows to a trained ANFIS, and what that will cost."""

import numpy as np

from ...arrays import Floats
from ...limits import check_memory
from ...monitor import UNWATCHED, Monitor
from ...phrases import count
from ...threads import one_blas_thread
from ..contract import Cost, Fit
from ..rows import TrainingRows
from ..swarm import swarm_bytes
from .basis import MOST_EXACT_TERMS, MOST_LANDMARKS, rule_basis
from .caution import anchors, blended, plain_formula
from .consequents import ConsequentSolver
from .history import Snapshot, TrainingHistory
from .hybrid import MOST_SWARM_TERMS, MOST_TUNED_TERMS, SWARM_ROWS, HybridLearning, tuning_rows
from .layout import AUTO, checked_layout, parameter_count, size_in_words
from .placement import Start, grid_start
from .predictor import ANFISPredictor
from .pso import train_by_swarm
from .scaling import scaled
from .settings import ANFISSettings
from .training import Training

#: About the most parameters that a swarm finds well in a few hundred epochs.
_MANY_FOR_A_SWARM = 300


def fit_anfis(rows: TrainingRows, settings: ANFISSettings, monitor: Monitor) -> Fit:
    return fit_with_history(rows, settings, monitor)[0]


def fit_with_history(
    rows: TrainingRows, settings: ANFISSettings, monitor: Monitor
) -> tuple[Fit, TrainingHistory]:
    # Our matrices are small, and the result must not depend on the number of threads.
    with one_blas_thread():
        monitor.progress(0, "Placing the membership functions")
        job, target_scaling = _prepared(settings, rows, monitor)
        if settings.solver == "pso":
            trained = train_by_swarm(job, _start(job))
        else:
            trained = HybridLearning(job).train()
        rules, softmax = trained.start.rules, settings.solver != "pso" and _many_classes(rows)
        model = ANFISPredictor(
            n_mf=rules.n_mf,
            classify=rows.classify,
            input_scaling=job.input_scaling,
            target_scaling=target_scaling,
            bells=trained.premises,
            initial_bells=trained.start.initial,
            consequents=_class_weighted(trained.consequents, rows, softmax),
            support=np.zeros(rules.count),
            shrinkage=trained.shrinkage,
            clustered=rules.clustered,
            softmax=softmax,
            doubt=float(trained.doubt),
        ).summarised(rows.X)
    curve, history = trained.recorder.finish(rules, trained.premises)
    return Fit(model, curve, trained.notes), history


def refitted(
    model: ANFISPredictor, rows: TrainingRows, monitor: Monitor = UNWATCHED
) -> ANFISPredictor:
    """The model with its consequents solved anew, after its membership functions were moved."""
    data = scaled(rows, monitor, model.input_scaling)[0]
    sloped = np.flatnonzero(np.ptp(model.consequents[..., 1:], axis=1).any(axis=0)).tolist()
    with one_blas_thread():
        plane = plain_formula(data, monitor.check)
        basis = rule_basis(model.rule_base, model.bells, sloped, data)
        solver = ConsequentSolver(basis, data, monitor.check, anchors(data, plane, model.doubt))
        kept = model.shrinkage
        fitted = solver.solve(plane.ridge, kept, plane) if kept else solver.shrunk(plane)
        weights, softmax = blended(fitted, plane, model.doubt, data), _many_classes(rows)
        solved = basis.consequents(weights, model.rule_count, monitor.check)
        changed = model.replace(
            consequents=_class_weighted(solved, rows, softmax),
            shrinkage=fitted.shrinkage,
            softmax=softmax,
        )
        return changed.summarised(rows.X)


def _many_classes(rows: TrainingRows) -> bool:
    return rows.classify and rows.Y.shape[1] > 2


def _class_weighted(consequents: Floats, rows: TrainingRows, softmax: bool) -> Floats:
    """Weighting the classes multiplies each one's odds by a constant."""
    if rows.class_weights is None:
        return consequents
    weights, shares = rows.class_weights, rows.Y.mean(axis=0)
    of_the_rest = (shares @ weights - shares * weights) / (1 - shares)
    shifted = consequents.copy()
    shifted[..., 0] += np.log(weights if softmax else weights / of_the_rest)[:, None]
    return shifted


def _prepared(
    settings: ANFISSettings, rows: TrainingRows, monitor: Monitor
) -> tuple[Training, Floats]:
    """The job, and the targets' scaling. A model that is too large is refused first."""
    inputs, outputs = rows.X.shape[1], rows.Y.shape[1]
    n_mf = checked_layout(1 if settings.n_mf == AUTO else settings.n_mf, inputs)
    parameters = parameter_count(n_mf, outputs) * (9 if settings.n_mf == AUTO else 1)
    needed = 3.0 * (rows.X.nbytes + rows.Y.nbytes) + 100.0 * parameters
    advice = "Use fewer membership functions, inputs or targets."
    if settings.solver == "pso":
        needed += swarm_bytes(settings.population, parameters)
        advice = "Use the gradient or hybrid solver, or fewer membership functions or particles."
    if settings.solver != "pso" or settings.n_mf == AUTO:
        needed += 8.0 * (1 + inputs) ** 2 * (2 + (outputs if rows.classify else 1))
    check_memory(needed, "Training this ANFIS", advice)
    data, input_scaling, target_scaling = scaled(rows, monitor)
    rng, spans = np.random.default_rng(settings.random_state), np.ptp(data.design[1:], axis=1)
    return Training(rows, data, settings, input_scaling, spans, rng, monitor), target_scaling


def _start(job: Training) -> Start:
    settings = job.settings
    if settings.solver == "pso" and settings.n_mf != AUTO:
        return grid_start(checked_layout(settings.n_mf, len(job.spans)), job.data, settings)
    return HybridLearning(job).start()


def starting_point(
    settings: ANFISSettings, rows: TrainingRows, monitor: Monitor = UNWATCHED
) -> Snapshot:
    """The rule base as training would begin with it."""
    job = _prepared(settings, rows, monitor)[0]
    start = _start(job)
    return Snapshot(1, start.rules, start.initial, job.input_scaling)


def training_cost(settings: ANFISSettings, rows: TrainingRows) -> Cost:
    start = _start(_prepared(settings, rows, UNWATCHED)[0])
    rules, (size, outputs) = start.rules, rows.Y.shape
    parameters = parameter_count(rules.n_mf, outputs, rules.clustered)
    functions, terms = len(rules.owners), start.terms

    # Nanoseconds, measured on a desktop processor.
    if settings.solver == "pso":
        row = 2.5 * functions + 0.3 * rules.count + outputs * (0.06 * terms + 2 * rows.classify)
        work = settings.epochs * (2e5 + settings.population * (size * row + 15 * parameters))
    else:
        solved = len(rules.n_mf) + (terms if terms <= MOST_EXACT_TERMS else MOST_LANDMARKS)
        passes = 3 * (outputs if outputs > 2 else 1) if rows.classify else 1
        tuning = min(size, tuning_rows(size, rows.classify))
        work = 3e7 + (size + 5 * tuning) * (passes * 0.04 * solved**2 + 20 * functions)
        epochs = min(settings.epochs, 5 * settings.patience or settings.epochs)
        if terms <= MOST_TUNED_TERMS:
            work += epochs * (5e5 + tuning * (0.05 * terms**2 + 8 * functions))
        if terms <= MOST_TUNED_TERMS and settings.swarms:
            quick = terms if terms <= MOST_SWARM_TERMS else rules.count
            particle = 1e5 + min(size, SWARM_ROWS) * (0.02 * quick**2 + 5 * functions)
            work += epochs / 2 * settings.population * particle

    notes = []
    if settings.solver == "pso" and parameters > _MANY_FOR_A_SWARM:
        notes.append("The swarm alone seldom finds this many parameters. Another solver will.")
    if rules.count > size:
        notes.append(f"There are more rules than the {count(size, 'training row')}.")
    words = size_in_words(rules.n_mf, outputs, rules.clustered)
    return Cost(f"Up to {words}" if rules.clustered else words, work / 1e9, tuple(notes))
