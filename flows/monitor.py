"""The flows, which run the jobs of pipeline.py and national.py.

A programme's three take its folder, or a folder of programmes to share out.
"""

from datetime import date
from pathlib import Path

from prefect import flow, get_client
from prefect.runtime import deployment, flow_run

from itsc.flows.pipeline import check_job, monitor_job, report_job
from itsc.flows.running import Job, Outcome
from itsc.flows.tasks import PrefectTasks, record, run_as_tasks, short_name
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.languages import speaking_for
from itsc.schemas.settings import FILE_NAME
from itsc.tasks.national.finding import is_national, regions_in
from itsc.text.catalogue import say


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


@flow(name="itsc-national", flow_run_name=_run_name, persist_result=False)
def national(folder: str, as_of: date | None = None) -> None:
    """Put the regions' counts together, advise each, alert and report."""
    from itsc.flows.national import run_national  # noqa: PLC0415 (the statistics)

    path = _folder(folder)
    # prefect.yaml gives every deployment the same folder, which may be a single programme's.
    if deployment.id and (path / FILE_NAME).exists():
        return
    with speaking_for(path):
        picture = run_national(path, as_of, runner=PrefectTasks)
        alerts = [say("terminal.alert", title=alert.title) for alert in picture.alerts]
        record(path, [picture.headline, "", *alerts], list(map(say, picture.warnings)))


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


def _folder(name: str) -> Path:
    if deployment.id and not Path(name).is_absolute():
        raise UsageError("serving.relative_folder")
    return Path(name)


def _run_or_share_out(name: str, as_of: date | None, job: Job) -> Outcome | None:
    folder = _folder(name)
    if not (deployment.id and is_national(folder)):
        with speaking_for(folder):
            return run_as_tasks(job, folder, as_of)
    # Nothing waits for these runs, so one that fails or hangs holds up no other.
    with get_client(sync_client=True) as client:
        for programme in filter(Path.is_dir, regions_in(folder)):
            client.create_flow_run_from_deployment(
                deployment.id,
                name=short_name(programme),
                parameters={"folder": str(programme), "as_of": as_of},
                idempotency_key=f"{flow_run.id}:{short_name(programme)}",
            )
    return None
