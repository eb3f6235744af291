"""Scores and thresholds as whole numbers, because `0.57 * 100 >= 57` is false in floating point."""

from collections.abc import Iterable

# Units in one point of score. A score of 100 still fits 32 bits.
UNIT = 10_000_000
GRID_STEPS = 100


def to_units(score: float) -> int:
    return round(score * UNIT)


def threshold_grid(scale: int, in_force: Iterable[float] = ()) -> list[int]:
    """Zero to the scale in 100 steps, plus any threshold in force, in ascending units."""
    grid = range(0, scale * UNIT + 1, scale * UNIT // GRID_STEPS)
    return sorted({*grid, *map(to_units, in_force)})
