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
        raise UsageError("settings.no_such_scale")


def check_threshold(threshold: float, scale: int) -> None:
    if not 0 <= threshold <= scale:
        raise UsageError("settings.off_the_scale", threshold=threshold, scale=scale)
    if scale == 100 and 0 < threshold < 1:
        raise UsageError("settings.on_another_scale", threshold=threshold, meant=threshold * 100)


def threshold_grid(scale: int, in_force: Iterable[float] = ()) -> list[int]:
    """Zero to the scale in 100 steps, plus any threshold in force, in ascending units."""
    grid = range(0, scale * UNIT + 1, scale * UNIT // GRID_STEPS)
    return sorted({*grid, *map(to_units, in_force)})
