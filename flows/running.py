"""Runs a job's steps on a programme, announces any failure, and says what was done."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

import polars as pl

from itsc.schemas.errors import ItscError
from itsc.schemas.languages import speaking_for
from itsc.schemas.messages import Message
from itsc.schemas.progress import Progress, silent
from itsc.tasks.alerts.delivery import Delivered
from itsc.tasks.alerts.failures import (
    announce_failure,
    announced_without_store,
    note_recovery,
    safe_to_log,
)
from itsc.tasks.alerts.outbox import alerts_so_far, raised_since
from itsc.tasks.context import Programme, Workplace, open_programme
from itsc.tasks.count.problems import problems
from itsc.tasks.exchange.troubles import standing_troubles
from itsc.tasks.files import diversions, newest
from itsc.tasks.freshness import REPORTS, kept_figures
from itsc.tasks.ingest.step import Ingested
from itsc.tasks.programme.syncing import sync_warnings
from itsc.tasks.programme.tables import worded_table
from itsc.tasks.quality.sites import sites_without_data
from itsc.text.notices import Notice

MOST_STEPS = 8  # in a usual run, for the progress bar


class Steps[Place: Workplace]:
    """Calls each step with the programme and the results of earlier steps."""

    def __init__(self, programme: Place) -> None:
        self.programme = programme
        self.begun: list[str] = []
        self.latest: object = None  # the result of the last step to finish

    def run[Result](
        self, step: Callable[..., Result], *inputs: object, after: Sequence[object] = ()
    ) -> Result:
        """`after` has the results of steps whose work reaches this one through the store."""
        done = min(len(self.begun), MOST_STEPS - 1)
        self.programme.progress(Message(f"terminal.step.{step.__name__}"), done, MOST_STEPS)
        self.begun.append(step.__name__)

        def guarded(*inputs: object) -> Result:
            with safe_to_log(self.programme.folder):
                return step(self.programme, *inputs)

        guarded.__name__, guarded.__doc__ = step.__name__, step.__doc__
        self.latest = result = self._call(guarded, inputs, after)
        return result

    def attempt[Result](self, job: Callable[[Self], Result]) -> Result | ItscError:
        """A failure is announced and given back, to be raised once the store is closed."""
        try:
            result = job(self)
        except ItscError as error:
            failure = error
        else:
            note_recovery(self.programme)
            return result
        self.run(announce_failure, self.begun[-1], type(failure).__name__, failure.message)
        return failure

    def _call[Result](
        self, step: Callable[..., Result], inputs: Sequence[object], after: Sequence[object]
    ) -> Result:
        return step(*inputs)


Job = Callable[[Steps[Programme]], tuple[Ingested, Delivered]]


@dataclass(frozen=True)
class Outcome:
    """What a run did."""

    headline: str
    report: Path
    loaded: list[str]
    intake: pl.DataFrame
    problems: int
    alerts: list[Notice]  # those newly raised
    unsent: list[Message]  # one for each recipient who could not be reached
    warnings: list[Message]  # of open reports, a synced folder, unknown sites, downloads and DHIS2

    @property
    def refused(self) -> list[str]:
        return self.intake.filter(status="refused")["file"].to_list()


def run_job(
    job: Job,
    folder: Path,
    as_of: date | None = None,
    *,
    progress: Progress = silent,
    runner: type[Steps[Programme]] = Steps,
) -> Outcome:
    """Raises only ItscError, whose text is safe to log, after trying to send run_failed."""
    with (
        speaking_for(folder),
        announced_without_store(folder),
        open_programme(folder, as_of, progress) as programme,
    ):
        steps, earlier = runner(programme), alerts_so_far(programme)
        if not isinstance(done := steps.attempt(job), ItscError):
            ingested, delivered = done
            reports = [newest(folder / "reports" / name) for name in REPORTS]
            dated = [newest(path.with_name(f"{programme.as_of}{path.suffix}")) for path in reports]
            return Outcome(
                headline=kept_figures(programme).headline,
                report=reports[0],
                loaded=list(ingested.loaded),
                intake=worded_table(programme, "intake"),
                problems=problems(programme.store, "problems.total").item(),
                alerts=raised_since(programme, earlier),
                unsent=list(delivered.unsent),
                warnings=diversions([*reports, *dated])
                + sync_warnings(folder)
                + sites_without_data(programme)
                + standing_troubles(programme),
            )
    raise done
