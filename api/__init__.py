"""Keeps the CAD threshold of a tuberculosis screening programme calibrated.

Each name loads its libraries when it is first used, so importing itsc costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from itsc.schemas.errors import ItscError, UsageError

if TYPE_CHECKING:
    from itsc._analysis import analyse
    from itsc._audit import plan_audit
    from itsc._compare import compare
    from itsc._dhis2 import send_dhis2
    from itsc._evaluate import evaluate_missed, evaluate_psi, evaluate_threshold
    from itsc._export import export
    from itsc._national import national, share
    from itsc._plan import plan_cost, plan_screening, plan_study, plan_trial
    from itsc._pooling import plan_pooling
    from itsc._programme import run
    from itsc._reference import evaluate_bias, evaluate_reference
    from itsc._rehearsal import rehearse
    from itsc._risk import evaluate_risk

_HOMES = {
    "itsc._analysis": ("analyse",),
    "itsc._audit": ("plan_audit",),
    "itsc._compare": ("compare",),
    "itsc._dhis2": ("send_dhis2",),
    "itsc._evaluate": ("evaluate_missed", "evaluate_psi", "evaluate_threshold"),
    "itsc._export": ("export",),
    "itsc._national": ("national", "share"),
    "itsc._plan": ("plan_cost", "plan_screening", "plan_study", "plan_trial"),
    "itsc._pooling": ("plan_pooling",),
    "itsc._programme": ("run",),
    "itsc._reference": ("evaluate_bias", "evaluate_reference"),
    "itsc._rehearsal": ("rehearse",),
    "itsc._risk": ("evaluate_risk",),
}
__all__ = [
    "ItscError",
    "UsageError",
    "analyse",
    "compare",
    "evaluate_bias",
    "evaluate_missed",
    "evaluate_psi",
    "evaluate_reference",
    "evaluate_risk",
    "evaluate_threshold",
    "export",
    "national",
    "plan_audit",
    "plan_cost",
    "plan_pooling",
    "plan_screening",
    "plan_study",
    "plan_trial",
    "rehearse",
    "run",
    "send_dhis2",
    "share",
]


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("itsc")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'itsc' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
