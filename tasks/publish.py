"""The `publish` step."""

from dataclasses import dataclass, replace
from pathlib import Path

from itsc.schemas.contracts import conforming, export_contracts
from itsc.tasks.alerts.outbox import raised_since
from itsc.tasks.context import Programme
from itsc.tasks.figures import Figures
from itsc.tasks.files import diversions, write_outputs
from itsc.tasks.freshness import report_inputs
from itsc.tasks.past_reports import keep_report, previous_report
from itsc.tasks.programme.redaction import for_reports
from itsc.tasks.programme.tables import records
from itsc.tasks.reporting import write_reports
from itsc.tasks.retention import supersede
from itsc.text.catalogue import say


@dataclass(frozen=True)
class Published:
    reports: tuple[Path, ...]


def publish(programme: Programme, figures: Figures) -> Published:
    """Write the alerts and the three reports into the reports folder."""
    folder, as_of = programme.folder / "reports", programme.as_of
    write_alerts(programme, folder / "alerts")
    shown, contracts = records(programme), export_contracts(programme.settings.algorithm)
    for name in ("thresholds", "recommendations", "alerts", "intake"):
        conforming(contracts[name], getattr(shown, name))
    conforming(contracts["cascade"], figures.results.cascade)
    results = replace(
        figures.results, records=for_reports(programme, shown), previous=previous_report(programme)
    )
    written = write_reports(results, folder, [str(as_of), "latest"])
    with programme.store.transaction():
        # A report that was open is still the old one, so the next run has to write it again.
        inputs = "" if diversions(written) else report_inputs(programme, figures.linked)
        programme.store.run("checkpoints.keep_reports", inputs=inputs, as_of=as_of)
        keep_report(programme, results)
        supersede(programme, [path for path in written if path.name.startswith(str(as_of))])
    return Published(tuple(written))


def write_alerts(programme: Programme, folder: Path) -> None:
    files = {}
    for number, notice in enumerate(raised_since(programme, 0), 1):
        path = folder / f"{notice.raised_on}-{number:03}-{notice.kind}.txt"
        if not path.exists():
            files[path] = say("alerts.file", title=notice.title, body=notice.body, key=notice.key)
    write_outputs(files)
