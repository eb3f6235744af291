"""A programme's three jobs, each as its steps in order. Commands, calls and flows all run these.

Nothing here imports Prefect, which would triple the time of a run with nothing new.
"""

from collections.abc import Callable

from itsc.flows.running import Job, Steps
from itsc.reports.charts.drawing import drawing_in_background
from itsc.tasks.alerts.delivery import Delivered, deliver, send_report
from itsc.tasks.alerts.feeds import Watched, watch_feeds
from itsc.tasks.context import Programme
from itsc.tasks.exchange.troubles import downloads_of
from itsc.tasks.freshness import reports_are_due
from itsc.tasks.ingest.step import Ingested, ingest
from itsc.tasks.link.episodes import Linked, link


def monitor_job(
    steps: Steps[Programme], watch: Callable[[Programme], Watched] = watch_feeds
) -> tuple[Ingested, Delivered]:
    settings, downloaded = steps.programme.settings, []
    if downloads_of(settings):
        from itsc.tasks.exchange.downloads import download  # noqa: PLC0415 (httpx)

        downloaded.append(steps.run(download))
    ingested = steps.run(ingest, after=downloaded)
    linked = steps.run(link, after=[ingested])
    delivered = _advise(steps, linked, steps.run(watch, after=[linked]))
    if settings.dhis2.url:
        from itsc.tasks.exchange.dhis2 import send_values  # noqa: PLC0415

        # Last, so that a slow server holds up no report or alert. Its own alerts then follow.
        if (offered := steps.run(send_values, linked, after=[steps.latest])).alerts:
            delivered = _advise(steps, linked, offered)
    return ingested, delivered


def _advise(steps: Steps[Programme], linked: Linked, watched: object) -> Delivered:
    """Deliver the alerts and, if anything that they show has changed, renew the reports."""
    if not reports_are_due(steps.programme, linked):
        return steps.run(deliver, after=[watched])

    with drawing_in_background():
        # These take longer to import than a run with nothing new takes in all.
        from itsc.tasks import calibrate, publish, recompute  # noqa: PLC0415

        figures = steps.run(recompute.recompute, linked)
        advice = steps.run(calibrate.calibrate, figures)
        # Before publishing, so that a reports folder that cannot be written loses no alert.
        delivered = steps.run(deliver, after=[watched, advice])
        steps.run(publish.publish, advice, after=[delivered])
    return delivered


def check_job(steps: Steps[Programme]) -> tuple[Ingested, Delivered]:
    from itsc.tasks.quality.checks import check_quality  # noqa: PLC0415 (Great Expectations)

    return monitor_job(steps, watch=check_quality)


def report_job(steps: Steps[Programme]) -> tuple[Ingested, Delivered]:
    ingested, _ = monitor_job(steps)
    return ingested, steps.run(send_report, after=[steps.latest])


# By their names in [schedule].
JOBS: dict[str, Job] = {"monitor": monitor_job, "check": check_job, "report": report_job}
