"""The [dhis2] settings: where the cascade's counts go, and what DHIS2 calls each thing."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, StringConstraints, model_validator

from itsc.schemas.errors import UsageError
from itsc.schemas.remote import Remote
from itsc.schemas.tables import CASCADE_COUNTS

# In a mapping, an empty one says to leave those people out.
Identifier = Annotated[str, StringConstraints(strip_whitespace=True)]
DEFAULT_DATA_SET = "itsc cascade"

# DHIS2's error codes. Its messages are translated, so only these can be matched.
NO_ELEMENT, NO_UNIT, NO_COMBO = "E7610", "E7612", "E7613"
NO_DATA_SET = ("E7600", "E7601")  # it does not exist, or the user may not write to it
LOCKED = ("E7640", "E7642", "E7643")  # the month has expired, been approved, or is not open


class Dhis2(Remote):
    data_set: Identifier = ""
    id_scheme: Literal["uid", "code", "name"] = "uid"
    start: date = Field(default=date.min, alias="from")
    elements: dict[str, Identifier] = Field(default_factory=dict)
    org_units: dict[str, Identifier] = Field(default_factory=dict)
    org_unit: Identifier = ""  # for every site that org_units does not list
    combos: dict[str, Identifier] = Field(default_factory=dict)
    totals: tuple[str, ...] = ()  # counts whose elements are not split by sex and age
    attribute_combo: Identifier = ""

    @property
    def server(self) -> str:
        """The address, whether it was given as the site's, its API's or a page's."""
        parts = urlsplit(self.url or "")
        path = re.sub(r"/(api|apps|dhis-web-[\w-]+)(/.*)?$|/+$", "", parts.path)
        return f"{parts.scheme}://{parts.netloc}{path}"

    @property
    def maps_units(self) -> bool:
        return bool(self.org_units or self.org_unit)

    @property
    def header(self) -> dict[str, str]:
        """A data value set without its values. Whatever is not mapped goes by name."""
        is_mapped = {
            "dataSet": self.data_set,
            "dataElement": self.elements,
            "orgUnit": self.maps_units,
            "categoryOptionCombo": self.combos or self.elements,
        }
        general = self.id_scheme if any(is_mapped.values()) else "name"
        by_name = [kind for kind, mapped in is_mapped.items() if not mapped and general != "name"]
        return {
            "dataSet": self.data_set or DEFAULT_DATA_SET,
            "idScheme": general,
            **{f"{kind}IdScheme": "name" for kind in by_name},
        }

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for name in (*self.elements, *self.totals):
            if name not in CASCADE_COUNTS:
                raise UsageError("exchange.not_a_count", name=name, known=CASCADE_COUNTS)
        # Going by name could put a van's counts under another district's clinic of that name.
        needed = {
            "token_env": self.token_env,
            "data_set": self.data_set,
            "elements": any(self.elements.values()),
            "org_units": self.maps_units,
        }
        if self.url and (lacking := [name for name, given in needed.items() if not given]):
            raise UsageError("exchange.needs", given="url", needed=lacking)
        return self


@dataclass(frozen=True)
class Rejection:
    """The values that DHIS2 rejected with one error code."""

    error: str
    count: int
    elements: list[str]
    periods: list[str]
    units: list[str]
    combos: list[str]
