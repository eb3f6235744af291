"""The three flows, which run the jobs of pipeline.py.

Each takes a programme's folder, or a folder of programmes to share out.
"""

from datetime import date
from pathlib import Path

from prefect import flow, get_client
from prefect.runtime import deployment, flow_run

from itsc.flows.pipeline import check_job, monitor_job, report_job
from itsc.flows.running import Job, Outcome
from itsc.flows.tasks import run_as_tasks, short_name
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.languages import speaking_for
from itsc.schemas.settings import FILE_NAME


def _run_name() -> str:
    return short_name(Path(flow_run.parameters["folder"]))


@flow(name="itsc-monitor", flow_run_name=_run_name, persist_result=False)
def monitor(folder: str, as_of: date | None = None) -> Outcome | None:
    """Load new files, recompute, recommend, alert and report."""
    return _run_or_share_out(folder, as_of, monitor_job)


@flow(name="itsc-check", flow_run_name=_run_name, persist_result=False)
def check(folder: str, as_of: date | None = None) -> Outcome | None:
    """Check the quality of each site's month."""
    return _run_or_share_out(folder, as_of, check_job)


@flow(name="itsc-report", flow_run_name=_run_name, persist_result=False)
def report(folder: str, as_of: date | None = None) -> Outcome | None:
    """Send managers the brief."""
    return _run_or_share_out(folder, as_of, report_job)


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
        raise ItscError("serving.no_answer", kind=type(error).__name__) from None


def _run_or_share_out(name: str, as_of: date | None, job: Job) -> Outcome | None:
    folder = Path(name)
    if deployment.id and not folder.is_absolute():
        raise UsageError("serving.relative_folder")
    programmes = sorted(settings.parent for settings in folder.glob(f"*/{FILE_NAME}"))
    if not (deployment.id and programmes) or (folder / FILE_NAME).exists():
        with speaking_for(folder):
            return run_as_tasks(job, folder, as_of)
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
