"""Results to report files."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path

from itsc.reports.html import page
from itsc.reports.pdf import brief
from itsc.reports.views.results import Results
from itsc.reports.xlsx import workbook
from itsc.tasks.files import replace_file, write_outputs

MAKERS: dict[str, Callable[[Results], bytes | str]] = {"pdf": brief, "html": page, "xlsx": workbook}


def write_reports(results: Results, folder: Path, names: Sequence[str]) -> list[Path]:
    """Each kind of report under each name. Gives where each was written."""
    with ThreadPoolExecutor() as pool:
        # The context carries the language.
        made = {end: pool.submit(copy_context().run, make, results) for end, make in MAKERS.items()}
    files = {folder / f"{name}.{end}": made[end].result() for name in names for end in MAKERS}
    return write_outputs(files)


def write_report(results: Results, path: Path) -> None:
    """A page, or a brief or workbook if the path ends in .pdf or .xlsx."""
    replace_file(path, MAKERS.get(path.suffix.lower().lstrip("."), page)(results))
