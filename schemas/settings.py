"""programme.toml, as frozen, typed settings."""

import json
import re
import tomllib
from collections import Counter
from datetime import date
from pathlib import Path
from typing import Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from itsc.schemas.dhis2 import Dhis2
from itsc.schemas.errors import UsageError
from itsc.schemas.goals import Calibration, Goal, Limits
from itsc.schemas.languages import LanguageCode
from itsc.schemas.messages import Message
from itsc.schemas.operation import Alerts, Quality, Schedule
from itsc.schemas.protocol import Algorithm
from itsc.schemas.rows import AGE_BANDS
from itsc.schemas.scores import check_scale, check_threshold
from itsc.schemas.section import Section
from itsc.schemas.sources import Sources, Xpert

FILE_NAME = "programme.toml"
NOT_SUBGROUPS = {"all", "person_id", "screened_on", "tested_on", "score", "result", "cartridge"}


class Span(Section):
    """Some days at some sites. No sites means every site."""

    start: date = Field(default=date.min, alias="from")
    end: date = Field(default=date.max, alias="to")
    sites: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.end < self.start:
            raise UsageError("settings.runs_backward")
        return self


class Cad(Span):
    product: str = Field(min_length=1)
    version: str = Field(min_length=1)
    scale: int
    threshold: NonNegativeFloat

    @model_validator(mode="after")
    def _threshold_fits_scale(self) -> Self:
        check_scale(self.scale)
        check_threshold(self.threshold, self.scale)
        return self


class Exclusion(Span):
    start: date = Field(alias="from")
    reason: str = ""


class Audit(Span):
    """People are picked for the audit by how their ID ends, from some score up."""

    start: date = Field(alias="from")
    id_endings: tuple[str, ...] = Field(min_length=1)
    lowest_score: NonNegativeFloat = Field(default=0, le=100)

    @field_validator("id_endings", mode="before")
    @classmethod
    def _are_digits(cls, given: object) -> object:
        endings = list(map(str, given)) if isinstance(given, list | tuple) else [""]
        if not all(re.fullmatch("[0-9]{1,2}", ending) for ending in endings):
            raise UsageError("settings.id_endings")
        return endings

    @property
    def last_two_digits(self) -> list[str]:
        """Each that is picked."""
        return [pair for n in range(100) if (pair := f"{n:02}").endswith(self.id_endings)]


class Costs(Section):
    test: NonNegativeFloat
    screen: NonNegativeFloat = 0
    currency: str = "USD"


class Linkage(Section):
    days_before: NonNegativeInt = Field(default=7, le=366)
    days_after: NonNegativeInt = Field(default=30, le=366)
    key: tuple[Literal["person_id", "site"], ...] = ("person_id", "site")

    @model_validator(mode="after")
    def _key_has_the_id(self) -> Self:
        if "person_id" not in self.key:
            raise UsageError("settings.key_lacks_id")
        return self


class Report(Section):
    min_group: NonNegativeInt = 30


class CommonSettings(Section):
    """What a programme and a national team both set."""

    name: str
    language: LanguageCode = "en"
    alerts: Alerts = Alerts()


class Settings(CommonSettings):
    subgroups: tuple[str, ...] = ()
    age_bands: tuple[int, ...] = AGE_BANDS
    algorithm: Algorithm = "cad"
    goal: Goal
    cad: tuple[Cad, ...] = Field(min_length=1)
    limits: Limits = Limits()
    calibration: Calibration = Calibration()
    costs: Costs | None = None
    linkage: Linkage = Linkage()
    xpert: Xpert = Xpert()
    audit: tuple[Audit, ...] = ()
    study: tuple[Span, ...] = ()  # everyone screened then was meant to be tested
    exclude: tuple[Exclusion, ...] = ()
    sources: Sources = Field(default_factory=dict)
    schedule: Schedule = Schedule()
    quality: Quality = Quality()
    report: Report = Report()
    dhis2: Dhis2 = Field(default=Dhis2(), exclude=True)  # no figure depends on it

    @model_validator(mode="after")
    def _sensitivity_has_a_floor(self) -> Self:
        pulls_upward = self.goal.kind != "sensitivity" or self.limits.tests_per_month
        if pulls_upward and self.limits.min_sensitivity is None:
            raise UsageError("settings.no_floor")
        return self

    @model_validator(mode="after")
    def _subgroups_make_sense(self) -> Self:
        for name, times in Counter(self.subgroups).items():
            if name == "age":
                raise UsageError("settings.age_as_subgroup")
            if name in NOT_SUBGROUPS or times > 1:
                raise UsageError(
                    "settings.subgroup_twice" if times > 1 else "settings.not_a_subgroup", name=name
                )
        if self.calibration.thresholds_by not in (None, *self.subgroups):
            raise UsageError("settings.thresholds_by")
        for source in self.sources.values():
            source.check_columns(self.subgroups)
        if not self.age_bands or list(self.age_bands) != sorted(set(self.age_bands) - {0}):
            raise UsageError("settings.age_bands")
        return self

    @model_validator(mode="after")
    def _versions_are_declared_once(self) -> Self:
        scales: dict[tuple[str, str], int] = {}
        declared: set[tuple[tuple[str, str], str]] = set()
        for cad in self.cad:
            version = (cad.product.casefold(), cad.version.casefold())
            places = {(version, site.casefold()) for site in cad.sites or [""]}
            if scales.setdefault(version, cad.scale) != cad.scale or places & declared:
                raise UsageError("settings.version_twice", product=cad.product, version=cad.version)
            declared |= places
        return self


def load_settings(folder: Path) -> Settings:
    return parse_settings(settings_text(folder), folder / FILE_NAME)


def settings_text(folder: Path, name: str = FILE_NAME) -> str:
    path = folder / name
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError, NotADirectoryError:
        raise UsageError("settings.absent", path=path, folder=folder) from None
    except OSError as error:
        raise UsageError("settings.unreadable", path=path, cause=error.strerror) from None
    except UnicodeDecodeError:
        raise UsageError("settings.not_utf8", path=path) from None


def parse_settings(text: str, path: Path) -> Settings:
    return parse_as(Settings, text, path)


def parse_as[Parsed: CommonSettings](kind: type[Parsed], text: str, path: Path) -> Parsed:
    try:
        return kind.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise UsageError("settings.not_toml", path=path, cause=str(error)) from None
    except ValidationError as error:
        # A list whose one item is wrong is also reported as too short.
        faults = [f for f in error.errors() if f["type"] != "too_short"] or error.errors()
        wrong = [(fault["loc"], _cause(fault)) for fault in faults]
        raise UsageError("settings.wrong", path=path, faults=wrong) from None


def _cause(fault: ErrorDetails) -> Message:
    # The fault also holds the input, and an alert address may hold a password.
    if isinstance(ours := fault.get("ctx", {}).get("error"), UsageError):
        return ours.message
    if fault["type"] == "tuple_type" and fault["loc"] in (
        ("cad",),
        ("audit",),
        ("study",),
        ("exclude",),
    ):
        return Message("settings.double_brackets", heading=fault["loc"][0])
    code = {"missing": "settings.needed", "tuple_type": "settings.not_a_list"}.get(fault["type"])
    if code:
        return Message(code)
    return Message(
        "settings.wrong_value", kind=fault["type"], cause=fault["msg"], rule=_rule(fault)
    )


def _rule(fault: ErrorDetails) -> str:
    """The bound that was passed, or the values allowed."""
    context = fault.get("ctx", {})
    known = ("gt", "ge", "lt", "le", "expected")
    return next((str(context[name]) for name in known if name in context), "")


def reading_settings(settings: Settings) -> str:
    """Text that changes whenever a change of settings could change how some file is read."""
    about_cad = {"product", "version", "scale"}
    if len({cad.scale for cad in settings.cad}) > 1:
        about_cad |= {"start", "end", "sites"}
    chosen = settings.model_dump(
        mode="json",
        include={
            "subgroups": True,
            "age_bands": True,
            "algorithm": True,
            "xpert": {"wording"},
            "cad": {"__all__": about_cad},
        },
    )
    sources = [source.model_dump(exclude_unset=True) for source in settings.sources.values()]
    return json.dumps([chosen, sources], sort_keys=True)
