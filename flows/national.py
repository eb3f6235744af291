"""The national job, as its steps in order. The command, the Python call and the flow all run it."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from itsc.flows.running import Steps
from itsc.reports.views.country import national_table
from itsc.reports.views.headline import as_text
from itsc.reports.views.national import national_headlines, national_stamp
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.languages import speaking_for
from itsc.schemas.messages import Message
from itsc.schemas.national import load_national_settings
from itsc.schemas.progress import Progress, silent
from itsc.sql.opening import open_store
from itsc.tasks.alerts.delivery import deliver
from itsc.tasks.alerts.failures import announced_without_store
from itsc.tasks.alerts.outbox import alerts_so_far, raised_since
from itsc.tasks.context import Workplace
from itsc.tasks.files import diversions
from itsc.tasks.national.advising import advise
from itsc.tasks.national.announcing import announce
from itsc.tasks.national.collecting import collect
from itsc.tasks.national.finding import regions_in
from itsc.tasks.national.publishing import ADVICE, publish_national
from itsc.text.notices import Notice


@dataclass(frozen=True, repr=False)
class NationalPicture:
    table: pl.DataFrame
    headline: str
    report: Path
    advice: Path  # the folder with a page for each region
    unread: dict[str, Message]  # by the name of the file or folder
    alerts: list[Notice]  # those newly raised
    warnings: list[Message]  # of recipients who could not be reached, and of open files

    def __repr__(self) -> str:
        return self.headline


def run_national(
    folder: Path,
    as_of: date | None = None,
    *,
    progress: Progress = silent,
    runner: type[Steps[Workplace]] = Steps,
) -> NationalPicture:
    with speaking_for(folder), announced_without_store(folder):
        settings = load_national_settings(folder)
        if not regions_in(folder):
            raise UsageError("national.no_regions", folder=folder)
        with open_store(folder) as store:
            country = Workplace(folder, settings, as_of or date.today(), store, progress)
            if not isinstance(done := runner(country).attempt(_national_job), ItscError):
                return done
    raise done


def _national_job(steps: Steps[Workplace]) -> NationalPicture:
    earlier = alerts_so_far(steps.programme)
    results = steps.run(advise, steps.run(collect))
    announced = steps.run(announce, results)
    # Before publishing, so that a reports folder that cannot be written loses no alert.
    delivered = steps.run(deliver, after=[announced])
    written = steps.run(publish_national, results)
    return NationalPicture(
        table=national_table(results),
        headline=as_text(results.name, national_stamp(results), national_headlines(results), []),
        report=written[0],
        advice=written[0].with_name(ADVICE),
        unread=results.troubles,
        alerts=raised_since(steps.programme, earlier),
        warnings=[*delivered.unsent, *diversions(written)],
    )
