"""The tables that Python calls give back."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, cast

import polars as pl


class Frame(pl.DataFrame):
    """A Polars frame that converts to pandas without pyarrow, which would add 180 MB."""

    def to_pandas(self, **options: Any) -> Any:
        if options:
            return super().to_pandas(**options)
        import pandas as pd  # noqa: PLC0415

        return pd.DataFrame({column.name: column.to_numpy(writable=True) for column in self})


def convertible[Returned](result: Returned) -> Returned:
    """The same result, with each of its tables as a `Frame`."""
    if is_dataclass(result) and not isinstance(result, type):
        parts = {each.name: _with_frames(getattr(result, each.name)) for each in fields(result)}
        return replace(result, **parts)
    return cast(Returned, _with_frames(result))


def _with_frames(part: object) -> object:
    if isinstance(part, dict):
        return {name: _with_frames(each) for name, each in part.items()}
    return Frame(part) if isinstance(part, pl.DataFrame) else part
