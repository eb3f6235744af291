"""Writes the reports and the alerts into the reports folder."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from itsc.reports.html import page
from itsc.reports.pdf import brief
from itsc.reports.views.results import Results
from itsc.reports.xlsx import workbook
from itsc.schemas.errors import ItscError
from itsc.tasks.context import Run
from itsc.tasks.files import replace_file

MAKERS: dict[str, Callable[[Results], bytes | str]] = {"pdf": brief, "html": page, "xlsx": workbook}


def write_reports(results: Results, folder: Path, names: Sequence[str]) -> list[Path]:
    """Each kind of report under each name. One that cannot be written does not stop the rest."""
    with ThreadPoolExecutor() as pool:
        made = {ending: pool.submit(make, results) for ending, make in MAKERS.items()}
    files = {folder / f"{name}.{e}": made[e].result() for name in names for e in MAKERS}
    _write_all(files)
    return list(files)


def write_alerts(run: Run) -> None:
    files = {
        run.folder / "reports" / "alerts" / f"{raised_on}-{position + 1:03}-{kind}.txt": (
            f"{title}\n\n{body}\n\nKey: {key}\n"
        )
        for position, kind, raised_on, title, body, key in run.store.rows("decisions.alert_texts")
    }
    _write_all({path: text for path, text in files.items() if not path.exists()})


def _write_all(files: dict[Path, bytes | str]) -> None:
    failures = []
    for path, content in files.items():
        try:
            replace_file(path, content)
        except OSError as error:
            failures.append(f"{path} cannot be written: {error.strerror}.")
    if failures:
        raise ItscError(
            f"{failures[0]} Close it if it is open, and check that the folder can be written to. "
            "The data is safely stored, so running again will make the reports."
        )
