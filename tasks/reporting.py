"""Results to report files."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import copy_context
from pathlib import Path

from itsc.reports.charts.drawing import drawing_in_background
from itsc.reports.html import page
from itsc.reports.pdf import brief
from itsc.reports.views.results import Results
from itsc.reports.xlsx import workbook
from itsc.tasks.files import replace_file, write_outputs

MAKERS: dict[str, Callable[[Results], bytes | str]] = {"pdf": brief, "html": page, "xlsx": workbook}


def write_reports(results: Results, folder: Path, names: Sequence[str]) -> list[Path]:
    """Each kind of report under each name. One that cannot be made does not stop the rest."""
    with ThreadPoolExecutor() as pool:
        # The context carries the language.
        made = {end: pool.submit(copy_context().run, make, results) for end, make in MAKERS.items()}
    whole = {end: each.result() for end, each in made.items() if not each.exception()}
    written = write_outputs(
        {folder / f"{name}.{end}": whole[end] for name in names for end in whole}
    )
    for each in made.values():
        each.result()
    return written


def write_report(results: Results, path: Path) -> None:
    """A page, or a brief or workbook if the path ends in .pdf or .xlsx."""
    make = MAKERS.get(path.suffix.lower().lstrip("."), page)
    with drawing_in_background() if make is brief else nullcontext():
        replace_file(path, make(results))
