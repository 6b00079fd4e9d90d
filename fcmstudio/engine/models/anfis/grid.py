"""A grid's outputs for a whole swarm at once, in either precision: the inner loop of ``pso``.

On small tables the number of NumPy calls decides the time, and not their arithmetic.
"""

from threading import get_ident
from typing import Any

import numpy as np

from ...arrays import Floats
from .rule_base import Reals, RuleBase


class SwarmGrid:
    def __init__(self, rules: RuleBase, outputs: int, precision: type[np.floating[Any]]) -> None:
        self._rules, self._outputs, self._precision = rules, outputs, precision
        self._places = rules.places[::-1]
        premises = np.arange(3 * sum(rules.n_mf)).reshape(3, -1)
        planes = np.arange(outputs * rules.count * (1 + len(rules.n_mf)))
        by_rule = premises.size + planes.reshape(outputs, rules.count, -1).swapaxes(0, 1)
        centres, widths, exponents = premises[:, rules.in_use]
        self._order = np.concatenate([np.c_[centres, widths], exponents, by_rule], axis=None)
        self._first = max(len(centres) + 1, len(planes) // rules.count) * bool(rules.split)
        #: How many values the work takes for one row and particle.
        self.depth = self._first + max(rules.count, outputs)
        # Fresh arrays would cost more in page faults than the arithmetic on them.
        self._memory: dict[int, Reals] = {}

    def packed(self, positions: Floats) -> Reals:
        """For each particle: its functions' lines, their exponents, and the rules' differences.

        A line, ``(centre - x) / width``, takes one quick matrix product instead of two slow passes.
        Shares add up to 1, so each input's first can be replaced by the constant 1 if the other
        rules are taken as differences from it. That halves the products to form for each row.
        """
        functions = len(self._rules.owners)
        values = positions.T.take(self._order, axis=0).astype(self._precision)
        centres, widths = values[: 2 * functions : 2], values[1 : 2 * functions : 2]
        centres /= widths
        np.divide(-1, widths, out=widths)
        planes, before = values[3 * functions :], 1
        for place in self._rules.places:
            by_function = planes.reshape(before, place.stop - place.start, -1)
            by_function[:, 1:] -= by_function[:, :1].copy()
            before *= by_function.shape[1]
        return np.ascontiguousarray(values.T)

    def outputs(self, packed: Reals, design: Reals, conditioned: Reals, far: bool = False) -> Reals:
        """(outputs, particles, rows), which last until the thread's next call.

        ``conditioned`` holds, for each function in use, a line of ones above its input. A result
        is NaN where powers overflow, unless ``far`` is set, which is slower.
        """
        (terms, rows), particles, functions = design.shape, len(packed), len(conditioned)
        size, thread = self.depth * particles * rows, get_ident()
        if len(self._memory.get(thread, ())) < size:
            self._memory[thread] = np.empty(size, self._precision)
        work = self._memory[thread][:size].reshape(-1, particles, rows)
        powers, total, basis = work[:functions], work[functions], work[self._first :]
        if not functions:
            np.matmul(packed.reshape(particles, -1, terms).swapaxes(0, 1), design, out=basis)
            return basis

        lines = packed[:, : 2 * functions].reshape(particles, -1, 2).swapaxes(0, 1)
        np.matmul(lines, conditioned, out=powers)
        np.log(np.square(powers, out=powers), out=powers)
        powers *= packed.T[2 * functions : 3 * functions, :, None]
        if far:
            # Far from all centres every membership rounds to 0, but their ratios remain.
            np.logaddexp(0, powers, out=powers)
            for own in (powers[place] for place in self._places):
                own[:] = np.exp(np.minimum(own - own.min(axis=0), 80))
        else:
            np.exp(powers, out=powers)
            powers += 1

        basis[0], done = 1, 1
        for place in self._places:
            own = powers[place]
            # 1/a is to 1/b as b is to a, so a pair needs no division.
            own = own[::-1] if len(own) == 2 else np.divide(1, own, out=own)
            np.add(own[0], own[1], out=total)
            for rank in range(2, len(own)):
                total += own[rank]
            for rank in range(1, len(own)):
                share = np.divide(own[rank], total, out=basis[at := rank * done])
                if done > 1:
                    np.multiply(basis[1:done], share, out=basis[at + 1 : at + done])
            done *= len(own)
        planes = packed[:, 3 * functions :].reshape(particles, done, -1).mT
        blended, outputs = work[: planes.shape[1]], basis[: self._outputs]
        np.matmul(planes, basis[:done].swapaxes(0, 1), out=blended.swapaxes(0, 1))
        np.einsum("ktpn,tn->kpn", blended.reshape(-1, terms, particles, rows), design, out=outputs)
        return outputs
