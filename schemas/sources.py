"""Settings that say how files are read."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from itsc.schemas.errors import UsageError
from itsc.schemas.protocol import LARGEST_POOL, POOL_SENSITIVITY, TracePolicy
from itsc.schemas.remote import Remote
from itsc.schemas.rows import CARE
from itsc.schemas.section import Section, Share
from itsc.schemas.vocabulary import fold

COLUMNS = (
    *("person_id", "site", "approval"),
    *("screened_on", "score", "product", "version", "symptoms", "referral"),
    *("sex", "age", "age_band", "hiv", "prior_tb", *CARE),
    *("tested_on", "result", "test", "cartridge", "status", "error_status", "pool"),
)
# These may be read from several of a file's columns.
SEVERAL = ("person_id", "approval", "symptoms", *CARE, "tested_on", "result", "cartridge", "status")
Calendar = Literal["gregorian", "ethiopian", "nepali", "solar_hijri", "hijri", "buddhist"]


class Source(Remote):
    """How to read the files, or the sheets, that match a pattern, and where to download one."""

    pattern: str = Field(default="*", min_length=1)
    sheet: str = Field(default="*", min_length=1)
    skip: bool = False
    # The file's header for each of our columns. An empty one says not to read that column.
    columns: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    # Headers that are rightly unread, whatever their cells look like.
    ignore: tuple[str, ...] = ()
    # For each of the file's headers, the cells that mark a row to leave out.
    leave_out: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    # For each of our columns, what its codes stand for.
    values: dict[str, dict[str, str]] = Field(default_factory=dict)
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    calendar: Calendar | None = None
    encoding: str | None = None
    product: str | None = None
    version: str | None = None
    site: str | None = None
    sheet_is_site: bool = False
    test: Literal["xpert", "culture"] | None = None
    system: Literal["kobo", "odk", "redcap", "dhis2"] | None = Field(default=None, exclude=True)
    # Of REDCap's request, beside the token.
    form: dict[str, str] = Field(default_factory=dict, exclude=True, repr=False)

    @field_validator("columns", "leave_out", mode="before")
    @classmethod
    def _one_is_a_list_of_one(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {
            key: each if isinstance(each, list | tuple) else [each] for key, each in given.items()
        }

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str) -> str:
        try:
            "".encode(name)
        except LookupError, ValueError:
            raise UsageError("settings.not_an_encoding") from None
        return name

    @model_validator(mode="after")
    def _can_be_asked_for(self) -> Self:
        if "token" in self.form:
            raise UsageError("exchange.not_a_variable")
        if self.form and self.system != "redcap":
            raise UsageError("exchange.needs", given="form", needed=['system = "redcap"'])
        if self.system == "redcap" and not self.token_env:
            raise UsageError("exchange.needs", given="redcap", needed=["token_env"])
        return self

    def saved_as(self, name: str) -> str:
        """The inbox file that the table [sources.NAME] is downloaded to. It fits the pattern."""
        if fnmatchcase(fold(f"{name}.csv"), fold(self.pattern)):
            return f"{name}.csv"
        return self.pattern.replace("*", name, 1).replace("*", "")

    def check_columns(self, subgroups: Iterable[str]) -> None:
        """Refuse a mapping for a column that nothing reads."""
        known = list(dict.fromkeys((*COLUMNS, *subgroups)))
        for name in (*self.columns, *self.values):
            if name not in known:
                near = get_close_matches(name.lower(), known, n=1)
                code = "settings.misspelt_column" if near else "settings.unknown_column"
                raise UsageError(code, name=name, near=near, known=known)
            if len(self.columns.get(name, ())) > 1 and name not in SEVERAL:
                raise UsageError("settings.one_column_only", name=name, several=SEVERAL)


def _with_own_files(sources: dict[str, Source]) -> dict[str, Source]:
    """With no pattern, the settings of a download are for its own file alone."""
    settled, files = dict(sources), set()
    for name, source in sources.items():
        if source.url:
            file = source.saved_as(name)
            if not re.fullmatch(r"\w[\w .()-]*\.(csv|tsv|txt|xlsx?|parquet)", file, re.IGNORECASE):
                raise UsageError("exchange.not_a_file_name", name=name)
            if fold(file) in files:
                raise UsageError("exchange.file_twice", file=file)
            files.add(fold(file))
            if "pattern" not in source.model_fields_set:
                settled[name] = source.model_copy(update={"pattern": file})
    return settled


Sources = Annotated[dict[str, Source], AfterValidator(_with_own_files)]


class Wording(Section):
    """A programme's own ways to write a result."""

    detected: tuple[str, ...] = ()
    trace: tuple[str, ...] = ()
    not_detected: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    no_sputum: tuple[str, ...] = ()
    not_tested: tuple[str, ...] = ()

    @property
    def readings(self) -> dict[str, str]:
        return {fold(text): reading for reading, texts in self for text in texts}

    @model_validator(mode="after")
    def _each_has_one_reading(self) -> Self:
        for reading, texts in self:
            for text in texts:
                if not fold(text) or self.readings[fold(text)] != reading:
                    raise UsageError("settings.two_readings", text=text)
        return self


class Xpert(Section):
    trace: TracePolicy = "confirmed"
    specificity: Share = 1.0
    positives_only: bool = False
    pool_size: int = Field(default=1, ge=1, le=LARGEST_POOL)  # more than 1 says that the lab pools
    pool_sensitivity: Share = Field(default=POOL_SENSITIVITY, ge=0.5)
    wording: Wording = Wording()
