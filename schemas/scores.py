"""Scores and thresholds as whole numbers, because `0.57 * 100 >= 57` is false in floating point."""

from collections.abc import Iterable

from itsc.schemas.errors import UsageError

# Units in one point of score. A score of 100 still fits 32 bits.
UNIT = 10_000_000
GRID_STEPS = 100


def to_units(score: float) -> int:
    return round(score * UNIT)


def check_scale(scale: int) -> None:
    if scale not in (1, 100):
        raise UsageError("The scale is 100 or 1.")


def check_threshold(threshold: float, scale: int) -> None:
    if not 0 <= threshold <= scale:
        raise UsageError(f"A threshold of {threshold:g} is off the scale of 0 to {scale}.")
    if scale == 100 and 0 < threshold < 1:
        raise UsageError(
            f"A threshold of {threshold:g} does not suit a scale of 100. "
            f"Set the scale to 1, or the threshold to {threshold * 100:g}."
        )


def threshold_grid(scale: int, in_force: Iterable[float] = ()) -> list[int]:
    """Zero to the scale in 100 steps, plus any threshold in force, in ascending units."""
    grid = range(0, scale * UNIT + 1, scale * UNIT // GRID_STEPS)
    return sorted({*grid, *map(to_units, in_force)})
