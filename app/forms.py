"""What was typed into a form, as values. An error with the figure `field` is shown beside it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile

from itsc.schemas.errors import UsageError
from itsc.schemas.languages import spoken

_TEXTS = TypeAdapter(list[str])
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([,.])\d{3})(?:\1\d{3})*")


def as_texts(values: Iterable[object]) -> list[str]:
    """As a template packs them into one field, and `Form.rows` gives them back."""
    return ["" if value is None else str(value) for value in values]


@dataclass(frozen=True)
class Form:
    data: FormData = field(default_factory=FormData)

    def texts(self, name: str) -> list[str]:
        return [each for each in self.data.getlist(name) if isinstance(each, str)]

    def files(self) -> list[UploadFile]:
        given = [each for _, each in self.data.multi_items() if isinstance(each, UploadFile)]
        if not (named := [each for each in given if each.filename]):
            raise UsageError("app.no_file")
        return named

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "").strip()

    def needed(self, name: str) -> str:
        if not (text := self.text(name)):
            raise UsageError("app.needed", field=name)
        return text

    def rows(self, name: str, length: int) -> list[Any]:
        """Values that a template packed into one, as a list of texts."""
        try:
            rows = [_TEXTS.validate_json(each) for each in self.texts(name)]
        except ValidationError:
            raise UsageError("app.out_of_date") from None
        if not rows or any(len(row) != length for row in rows):
            raise UsageError("app.out_of_date" if rows else "app.none_ticked")
        return rows

    def parts(self, name: str, length: int) -> list[str]:
        return list(self.rows(name, length)[0])

    def number(self, name: str) -> float:
        """With a point or a comma for decimals. In English, 1,500 is fifteen hundred."""
        text = "".join(self.needed(name).split()).removesuffix("%")
        if spoken() == "en" and _IN_THOUSANDS.fullmatch(text.partition(".")[0]):
            text = text.replace(",", "")
        if not re.fullmatch(r"\d{0,12}[.,]?\d{1,12}", text):
            raise UsageError("app.not_a_number", field=name)
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else number

    def whole(self, name: str) -> int:
        text = "".join(self.needed(name).split())
        if not (re.fullmatch(r"\d{1,12}", text) or _IN_THOUSANDS.fullmatch(text)):
            raise UsageError("app.not_whole", field=name)
        return int(re.sub("[,.]", "", text))

    def share(self, name: str) -> float:
        """From a percentage. One under 1 is more likely to have been meant as a fraction."""
        if not 1 <= (points := self.number(name)) <= 100 and "%" not in self.text(name):
            raise UsageError("app.not_a_percentage", field=name)
        return round(points / 100, 10)

    def day(self, name: str) -> date:
        text = self.needed(name)
        try:
            day = date.fromisoformat(text)
        except ValueError:
            raise UsageError("app.not_a_day", field=name) from None
        # A date picker takes a year typed as 26 for the year 26.
        if day.year < 2000:
            raise UsageError("app.not_a_day", field=name)
        return day
