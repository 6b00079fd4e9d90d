import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import fcmstudio as fs
from fcmstudio.engine.monitor import UNWATCHED
from fcmstudio.engine.threads import for_each_chunk, one_blas_thread


def test_every_run_is_taken_once_and_progress_stays_with_the_caller():
    taken, reports = [], []
    monitor = fs.Monitor(lambda share, _: reports.append((threading.get_ident(), share)))
    for_each_chunk(lambda part: taken.extend(range(1001)[part]), 1001, 40, monitor)
    assert sorted(taken) == list(range(1001))
    threads, shares = zip(*reports, strict=True)
    assert set(threads) == {threading.get_ident()}
    assert list(shares) == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("failing", [0, 40, 960])
def test_an_error_in_any_slice_reaches_the_caller(failing):
    def work(part):
        if part.start <= failing < part.stop:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        for_each_chunk(work, 1000, 40, UNWATCHED)


def test_batches_that_overlap_keep_their_own_states():
    rng = np.random.default_rng(0)
    m = fs.CognitiveMap.from_matrix([f"C{i}" for i in range(30)], rng.uniform(-1, 1, (30, 30)))
    dynamics, starts = fs.Dynamics(max_steps=6, tolerance=0), rng.random((6, 3000, 30))
    alone = [fs.simulate_many(m, dynamics, each).finals for each in starts]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda each: fs.simulate_many(m, dynamics, each).finals, starts))
    np.testing.assert_array_equal(together, alone)

    within = fs.Monitor(lambda *_: fs.simulate(m, dynamics))
    np.testing.assert_array_equal(
        fs.simulate(m, dynamics, monitor=within).states, fs.simulate(m, dynamics).states
    )


def test_any_thread_can_limit_blas_and_the_last_lifts_the_limit():
    def counts():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    before, first, second = counts(), one_blas_thread(), one_blas_thread()
    with one_blas_thread():
        assert counts() <= {1}
    with ThreadPoolExecutor(1) as other:
        other.submit(first.__enter__).result()
        assert counts() <= {1}
        second.__enter__()
        other.submit(first.__exit__, None, None, None).result()
        assert counts() <= {1}
        second.__exit__(None, None, None)
        assert counts() == before
