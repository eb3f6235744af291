"""The tables that Python calls give back."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

import polars as pl

Returned = TypeVar("Returned")


class Frame(pl.DataFrame):
    """A Polars frame that converts to pandas without pyarrow, which would add 180 MB."""

    def to_pandas(self, **options: Any) -> Any:
        if options:
            return super().to_pandas(**options)
        import pandas as pd  # noqa: PLC0415

        return pd.DataFrame({column.name: column.to_numpy(writable=True) for column in self})


def convertible(result: Returned) -> Returned:
    """The same result, with each of its tables as a `Frame`."""
    if isinstance(result, pl.DataFrame):
        return cast(Returned, Frame(result))
    if isinstance(result, dict):
        return cast(Returned, {name: convertible(each) for name, each in result.items()})
    if is_dataclass(result) and not isinstance(result, type):
        parts = {each.name: getattr(result, each.name) for each in fields(result)}
        tables = {k: v for k, v in parts.items() if isinstance(v, pl.DataFrame | dict)}
        return replace(result, **convertible(tables))
    return result
