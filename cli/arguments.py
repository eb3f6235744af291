"""Arguments that several commands take."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token


def _day(_: object, tokens: Sequence[Token]) -> date:
    try:
        return date.fromisoformat(tokens[0].value)
    except ValueError:
        raise ValueError("Write the date as year-month-day, such as 2026-03-14.") from None


Day = Annotated[date, Parameter(converter=_day)]
Folder = Annotated[Path, Parameter(help="The programme's folder.")]
Product = Annotated[str | None, Parameter(help="The CAD product, if there is more than one.")]
Version = Annotated[str | None, Parameter(help="Its version, if more than one is in use.")]
