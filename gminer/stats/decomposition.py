"""The Hoeffding decomposition of a tabulated function of independent features (section 4.3).

A function is the sum of one uncorrelated term for each set of its arguments. Two examples covary
by the variances of the terms whose objects they share, which is what MinVar plays against.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gminer.errors import InputError

Axes = tuple[int, ...]


@dataclass(frozen=True)
class Decomposition:
    """`terms[S]` is μ_S, with one dimension for each axis in S; `variances[S]` is σ²_S."""

    mean: Any
    terms: dict[Axes, np.ndarray]
    variances: dict[Axes, Any]

    @property
    def variance(self) -> Any:
        """The variance of the function (Lemma 4.18)."""
        return sum(self.variances.values())


def hoeffding_decomposition(
    values: ArrayLike, probabilities: Sequence[ArrayLike] | None = None, *, exact: bool = False
) -> Decomposition:
    """Decompose the function whose value at (x₁, …, x_k) is `values[x₁, …, x_k]`.

    `probabilities` has a distribution for each axis, and is uniform by default. With `exact`, the
    results are Fractions.

    >>> parts = hoeffding_decomposition([[0, 0], [0, 1]], exact=True)
    >>> print(parts.mean, parts.variances[0,], parts.variances[0, 1], parts.variance)
    1/4 1/16 1/16 3/16
    """
    table = _numbers(values, exact)
    chances = _distributions(probabilities, table.shape, exact)
    every_axis = range(table.ndim)

    def averaged(array: np.ndarray, axes: Sequence[int]) -> np.ndarray:
        for axis in axes:
            array = (array * chances[axis]).sum(axis=axis, keepdims=True)
        return array

    terms, variances = {}, {}
    for size in range(1, table.ndim + 1):
        for kept in combinations(every_axis, size):
            term = averaged(table, [axis for axis in every_axis if axis not in kept])
            # Centring along each kept axis takes away all smaller terms, as equation 4.4 does.
            for axis in kept:
                term = term - averaged(term, [axis])
            terms[kept] = term.reshape([table.shape[axis] for axis in kept])
            variances[kept] = averaged(term * term, kept).item()
    return Decomposition(averaged(table, every_axis).item(), terms, variances)


def _numbers(values: ArrayLike, exact: bool) -> np.ndarray:
    try:
        floats = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        floats = np.array(np.nan)
    if floats.ndim == 0 or floats.size == 0 or not np.isfinite(floats).all():
        raise InputError("A table has gaps or text. Give a full array of finite numbers.")
    if not exact:
        return floats
    # Through text, so that 0.1 is 1/10.
    return np.frompyfunc(lambda number: Fraction(str(number * 1)), 1, 1)(np.asarray(values, object))


def _distributions(
    probabilities: Sequence[Any] | None, shape: tuple[int, ...], exact: bool
) -> list[np.ndarray]:
    """Return each axis's probabilities, shaped to broadcast along that axis."""
    if probabilities is None:
        probabilities = [[Fraction(1, length)] * length for length in shape]
    chances = [_numbers(chance, exact) for chance in probabilities]
    if [chance.shape for chance in chances] != [(length,) for length in shape]:
        raise InputError(f"Give one list of probabilities for each axis, of the lengths {shape}.")
    if any((chance < 0).any() or abs(chance.sum() - 1) > 1e-9 for chance in chances):
        raise InputError("Give probabilities that are not negative and sum to 1 along each axis.")
    return list(np.meshgrid(*chances, indexing="ij", sparse=True))
