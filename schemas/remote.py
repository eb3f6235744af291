"""Settings that name another system's address. No dump or repr of the settings holds them."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from itsc.schemas.errors import UsageError
from itsc.schemas.section import Section


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Remote(Section):
    url: str | None = Field(default=None, exclude=True, repr=False)
    token_env: str | None = Field(default=None, exclude=True, repr=False)
    # With one, the variable holds that user's password.
    username: str | None = Field(default=None, exclude=True, repr=False)
    timeout: float = Field(default=300, gt=0, le=3600, exclude=True)  # seconds, for a whole answer

    @field_validator("url")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        try:
            parts = urlsplit(url.strip())
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound:
            raise UsageError("exchange.not_a_url")
        if "@" in parts.netloc:
            raise UsageError("exchange.password_in_url")
        return url.strip()

    @field_validator("token_env")
    @classmethod
    def _is_a_variable(cls, name: str) -> str:
        # Alerts give this name, so a token pasted in its place must be stopped here.
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or re.search("[^_]{24}", name):
            raise UsageError("exchange.not_a_variable")
        return name

    @model_validator(mode="after")
    def _token_travels_safely(self) -> Self:
        if self.username and not self.token_env:
            raise UsageError("exchange.needs", given="username", needed=["token_env"])
        parts = urlsplit(self.url or "")
        if self.token_env and parts.scheme == "http" and not is_loopback(parts.hostname or ""):
            raise UsageError("exchange.plain_http")
        return self
