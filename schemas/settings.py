"""programme.toml, as frozen, typed settings."""

import tomllib
from collections import Counter
from datetime import date
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, ValidationError, model_validator

from itsc.schemas.errors import UsageError
from itsc.schemas.goals import Calibration, Goal, Limits
from itsc.schemas.operation import Alerts, Quality, Schedule
from itsc.schemas.protocol import Algorithm
from itsc.schemas.rules import AGE_BANDS
from itsc.schemas.scores import check_scale, check_threshold
from itsc.schemas.section import Section
from itsc.schemas.sources import Source, Xpert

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
            raise ValueError('"to" comes before "from"')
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
            raise ValueError('key is ["person_id", "site"] or ["person_id"]')
        return self


class Report(Section):
    min_group: NonNegativeInt = 30


class Settings(Section):
    name: str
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
    exclude: tuple[Exclusion, ...] = ()
    sources: dict[str, Source] = Field(default_factory=dict)
    schedule: Schedule = Schedule()
    alerts: Alerts = Alerts()
    quality: Quality = Quality()
    report: Report = Report()

    @model_validator(mode="after")
    def _sensitivity_has_a_floor(self) -> Self:
        pulls_upward = self.goal.kind != "sensitivity" or self.limits.tests_per_month
        if pulls_upward and self.limits.min_sensitivity is None:
            raise ValueError(
                "this goal or cap on tests could raise the threshold without limit. "
                "Under [limits], state the lowest sensitivity you accept: min_sensitivity = 0.85"
            )
        return self

    @model_validator(mode="after")
    def _subgroups_make_sense(self) -> Self:
        for name, times in Counter(self.subgroups).items():
            if name == "age":
                raise ValueError('in subgroups, write "age_band" for "age"')
            if name in NOT_SUBGROUPS or times > 1:
                raise ValueError(f'take {"one " * (times > 1)}"{name}" out of subgroups')
        if self.calibration.thresholds_by not in (None, *self.subgroups):
            raise ValueError("[calibration] thresholds_by must name one of the subgroups")
        for source in self.sources.values():
            source.check_columns(self.subgroups)
        if not self.age_bands or list(self.age_bands) != sorted(set(self.age_bands) - {0}):
            raise ValueError("age_bands lists the ages at which a band starts, as in [15, 25, 60]")
        return self

    @model_validator(mode="after")
    def _versions_are_declared_once(self) -> Self:
        scales: dict[tuple[str, str], int] = {}
        declared: set[tuple[tuple[str, str], str]] = set()
        for cad in self.cad:
            version = (cad.product.casefold(), cad.version.casefold())
            places = {(version, site.casefold()) for site in cad.sites or [""]}
            if scales.setdefault(version, cad.scale) != cad.scale or places & declared:
                raise ValueError(
                    f"{cad.product} {cad.version} has two [[cad]] tables. Repeat one only for "
                    "other sites, on the same scale; record a new threshold with `itsc apply`"
                )
            declared |= places
        return self


def load_settings(folder: Path) -> Settings:
    path = folder / FILE_NAME
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (FileNotFoundError, NotADirectoryError):
        raise UsageError(f"{path} does not exist. Start one with: itsc init {folder}") from None
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(
            f'{path}: {error}. Put text in "straight quotes", and write decimals with a point.'
        ) from None
    except ValidationError as error:
        raise UsageError("\n".join(f"{path}{fault}" for fault in _faults(error))) from None


def _faults(error: ValidationError) -> list[str]:
    # Pydantic's own text quotes the input, and an alert address may hold a password.
    faults = []
    for fault in error.errors():
        if fault["type"] == "too_short" and error.error_count() > 1:
            continue
        place = " ".join(f"no. {p + 1}" if isinstance(p, int) else p for p in fault["loc"])
        text = "this setting is needed" if fault["type"] == "missing" else fault["msg"]
        if fault["type"] == "tuple_type" and place in ("cad", "exclude"):
            text = f"write the heading with double brackets, as [[{place}]]"
        elif fault["type"] == "tuple_type":
            text = "write a list, in square brackets"
        text = text.removeprefix("Value error, ")
        faults.append(f"{place and ', '}{place}: {text}{'' if text[-1] in '.?' else '.'}")
    return faults
