"""Keeps the CAD threshold of a tuberculosis screening programme calibrated.

Each name loads its libraries when it is first used, so importing itsc costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from itsc.schemas.errors import ItscError, UsageError

if TYPE_CHECKING:
    from itsc._programme import export, run
    from itsc.tasks.study import analyse

_HOMES = {
    "analyse": "itsc.tasks.study",
    "export": "itsc._programme",
    "run": "itsc._programme",
}
__all__ = ["ItscError", "UsageError", "analyse", "export", "run"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'itsc' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
