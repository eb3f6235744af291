"""Plain refusals of impossible figures. Each names the argument, and lets None pass."""

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, overload

from itsc.schemas.errors import UsageError
from itsc.schemas.scores import UNIT, to_units

# Far beyond any real population or price, and far from where arithmetic overflows.
LARGEST, SMALLEST = 1e15, 1e-9


@overload
def several(given: str | Iterable[str]) -> list[str]: ...
@overload
def several(given: float | Iterable[float] | None) -> list[float]: ...
def several(given: Any) -> list[Any]:
    """One value or many, as a list with no repeats."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(dict.fromkeys(given))
    return [] if given is None else [given]


def thresholds(given: float | None) -> list[float]:
    """None or one, as the grid holds it, so that 0.1 * 3 finds the row for 0.3."""
    numbers(threshold=given)
    return [to_units(each) / UNIT for each in several(given)]


def _check(fits: Callable[[float], bool], rule: str) -> Callable[..., None]:
    def check(**arguments: float | Iterable[float] | None) -> None:
        for name, given in arguments.items():
            for value in several(given):
                label = name.replace("_", " ").capitalize()
                if not isinstance(value, Real) or not abs(value) <= LARGEST:
                    raise UsageError(f"{label} must be a number, no larger than {LARGEST:g}.")
                if not fits(value):
                    percent = 1 < value < 100 and fits(value / 100) and "share" in rule
                    hint = f" For {value:g}%, write {value / 100:g}." if percent else ""
                    raise UsageError(f"{label} must be {rule}, not {value:g}.{hint}")

    return check


shares = _check(lambda x: SMALLEST <= x < 1, "a share above 0 and below 1")
shares_or_none = _check(lambda x: 0 <= x < 1, "a share of at least 0 and below 1")
any_shares = _check(lambda x: 0 <= x <= 1, "a share from 0 to 1")
numbers = _check(lambda _: True, "a number")
positive = _check(lambda x: x >= SMALLEST, "above zero")
not_negative = _check(lambda x: x >= 0, "zero or more")
counts = _check(lambda x: x >= 0 and x == int(x), "a whole number, zero or more")
