"""The arguments that several functions take, and the checking of them.

The command line takes its options, and their help, from these too.
"""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypedDict, TypeVar, cast, overload

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    validate_call,
)
from pydantic_core import ErrorDetails

from itsc._frames import convertible
from itsc.schemas.errors import UsageError
from itsc.schemas.languages import speaking_for
from itsc.schemas.protocol import LARGEST_POOL
from itsc.schemas.scores import UNIT, to_units

Each = TypeVar("Each")

# Far beyond any real population or price, and far from where arithmetic overflows.
LARGEST, SMALLEST = 1e15, 1e-9


@overload
def several(given: Iterable[str]) -> list[str]: ...
@overload
def several(given: Iterable[float] | float | None) -> list[float]: ...
def several(given: Any) -> list[Any]:
    """One value or many, as a list with no repeats."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(dict.fromkeys(given))
    return [] if given is None else [given]


def _on_the_grid(threshold: float) -> float:
    """So that 0.1 * 3 finds the row for 0.3."""
    return to_units(threshold) / UNIT


Many = Annotated[Sequence[Each] | Each, BeforeValidator(several)]
Signed = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Positive = Annotated[float, Field(ge=SMALLEST, le=LARGEST)]
NotNegative = Annotated[float, Field(ge=0, le=LARGEST)]
Whole = Annotated[int, Field(ge=0, le=LARGEST)]
AtLeastOne = Annotated[int, Field(gt=0, le=LARGEST)]
Proportion = Annotated[float, Field(ge=SMALLEST, lt=1)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Threshold = Annotated[Signed, AfterValidator(_on_the_grid)]

Data = Annotated[Any, Field(description="A file with one row per person, or a programme's folder.")]
ProgrammeFolder = Annotated[Path | str, Field(description="The programme's folder.")]
By = Annotated[Many[str], Field(description="A subgroup column. Repeat for more.")]
Scale = Annotated[int, Field(description="The top of the score range: 100 or 1.")]
Prevalence = Annotated[
    Proportion | None,
    Field(description="The share with TB to assume, as for a case-control or enriched sample."),
]
Symptoms = Annotated[
    str | None,
    Field(description="A yes-or-no column of symptoms, if they too lead to a test."),
]
PoolColumn = Annotated[
    str | None,
    Field(description="The column that names each person's pool. The result is their final one."),
]
PoolSize = Annotated[int, Field(ge=1, le=LARGEST_POOL)]
PoolSensitivity = Annotated[float, Field(ge=0.5, le=1)]
TestCost = Annotated[NotNegative, Field(description="The cost of one confirmatory test.")]
ScreenCost = Annotated[NotNegative, Field(description="The cost of screening one person.")]
Product = Annotated[str | None, Field(description="The CAD product, if there is more than one.")]
Version = Annotated[str | None, Field(description="Its version, if more than one is in use.")]


class DataOptions(TypedDict, total=False):
    """How to read `data`. A file or frame needs `score` and `result`, and a programme nothing."""

    score: Annotated[str | None, Field(description="The file's column of CAD scores.")]
    result: Annotated[str | None, Field(description="Its column of Xpert results.")]
    scale: Scale
    threshold: Annotated[Signed | None, Field(description="The threshold that was in force.")]
    referral: Annotated[str | None, Field(description="The column that marks audit tests.")]
    pool: PoolColumn
    product: Product
    version: Version


def checked[**Given, Returned](function: Callable[Given, Returned]) -> Callable[Given, Returned]:
    """The same function, refusing with a UsageError any argument that its annotation rules out."""
    config = ConfigDict(allow_inf_nan=False, defer_build=True, extra="forbid")
    validated = validate_call(config=config)(function)
    signature = inspect.signature(function)

    @wraps(function)
    def call(*ordered: Given.args, **named: Given.kwargs) -> Returned:
        signature.bind(*ordered, **named)
        # By name, so that a fault has one.
        given = dict(zip(signature.parameters, ordered, strict=False)) | named
        with speaking_for(given.get("folder", given.get("data"))):
            try:
                return convertible(cast(Callable[..., Returned], validated)(**given))
            except ValidationError as error:
                if error.title != function.__qualname__:
                    raise
                raise _refusal(error.errors()[0]) from None

    return call


def _refusal(fault: ErrorDetails) -> Exception:
    name, context = fault["loc"][0], fault.get("ctx", {})
    if fault["type"] == "extra_forbidden":
        return TypeError(f"unexpected keyword argument {name!r}")
    if isinstance(ours := context.get("error"), UsageError):
        return ours
    for rule in context.keys() & {"gt", "ge", "lt", "le"}:
        bound, given = context[rule], float(fault["input"])
        return UsageError("arguments.out_of_range", name=name, rule=rule, bound=bound, given=given)
    return UsageError("arguments.wrong_kind", name=name, kind=fault["type"], cause=fault["msg"])
