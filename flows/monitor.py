"""The three flows. Each takes a programme's folder, or a folder of programmes to share out."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from prefect import flow, get_client
from prefect.runtime import deployment, flow_run

from itsc.flows.pipeline import CHECK_STEPS, REPORT_STEPS, STEPS, Outcome
from itsc.flows.steps import run_as_tasks, short_name
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.settings import FILE_NAME
from itsc.tasks.alerts.failures import Step


def _run_name() -> str:
    return short_name(Path(flow_run.parameters["folder"]))


@flow(name="itsc-monitor", flow_run_name=_run_name, persist_result=False)
def monitor(folder: str, as_of: date | None = None) -> Outcome | None:
    """Load new files, recompute, recommend, alert and report."""
    return _run_or_share_out(folder, as_of, STEPS)


@flow(name="itsc-check", flow_run_name=_run_name, persist_result=False)
def check(folder: str, as_of: date | None = None) -> Outcome | None:
    """Check the quality of each site's month."""
    return _run_or_share_out(folder, as_of, CHECK_STEPS)


@flow(name="itsc-report", flow_run_name=_run_name, persist_result=False)
def report(folder: str, as_of: date | None = None) -> Outcome | None:
    """Send managers the brief."""
    return _run_or_share_out(folder, as_of, REPORT_STEPS)


def run_in_flow(folder: Path, as_of: date | None) -> Outcome:
    """One programme's run, recorded on the server at PREFECT_API_URL."""
    require_server()
    outcome = monitor(str(folder), as_of)
    assert outcome is not None, "only a deployment shares runs out"
    return outcome


def require_server() -> None:
    try:
        with get_client(sync_client=True) as client:
            client.hello()
    except Exception as error:
        # The error's own text holds the address, which may hold a password.
        raise ItscError(
            f"The Prefect server at PREFECT_API_URL did not answer ({type(error).__name__}). Check "
            "that it is running and PREFECT_API_AUTH_STRING, or unset PREFECT_API_URL."
        ) from None


def _run_or_share_out(name: str, as_of: date | None, steps: Sequence[Step]) -> Outcome | None:
    folder = Path(name)
    if deployment.id and not folder.is_absolute():
        raise UsageError("Set ITSC_PROGRAMMES to the programmes' full path, and deploy again.")
    programmes = sorted(settings.parent for settings in folder.glob(f"*/{FILE_NAME}"))
    if not (deployment.id and programmes) or (folder / FILE_NAME).exists():
        return run_as_tasks(folder, as_of, steps)
    # Nothing waits for these runs, so one that fails or hangs holds up no other.
    with get_client(sync_client=True) as client:
        for programme in programmes:
            client.create_flow_run_from_deployment(
                deployment.id,
                name=short_name(programme),
                parameters={"folder": str(programme), "as_of": as_of},
                idempotency_key=f"{flow_run.id}:{short_name(programme)}",
            )
    return None
