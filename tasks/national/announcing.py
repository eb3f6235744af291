"""The `announce` step: one alert of each kind for all the regions that it newly concerns."""

from itsc.reports.views.country import CountryResults
from itsc.reports.views.regional import regional_action, silence_of
from itsc.schemas.alerts import Alert, AlertKind
from itsc.schemas.messages import Message
from itsc.tasks.alerts.outbox import first_mentions, raise_alert
from itsc.tasks.context import Workplace, digest_of

# What is news, each under a subject that stays the same for as long as it is the same news.
News = dict[tuple[object, ...], Message]


def announce(country: Workplace, results: CountryResults) -> None:
    """Raise alerts for new advice, silent regions, and data that cannot be used."""
    changes: News = {}
    silent: News = {}
    unusable: News = {}
    for region in results.regions:
        if region.silent:
            silent[region.name, region.latest_month] = silence_of(region)
        for own in region.in_use:
            advice, about = own.advice, (region.name, own.name)
            if advice.doubts:
                causes = ((doubt.cause, doubt.first) for doubt in advice.doubts)
                unusable[*about, *causes] = Message(
                    "national.must_fix", region=region.name, version=own.name
                )
            elif advice.instructions:
                subject = *about, advice.current_threshold, advice.lowers
                figures = {
                    "region": region.name,
                    "version": own.name,
                    "action": regional_action(own),
                }
                changes[subject] = Message("national.change", **figures)
    # A reminder each month, which also tells of a fault that was mended and has come back.
    month = country.as_of.replace(day=1)
    unusable |= {(repr(each), month): each for each in results.public_troubles}
    with country.store.transaction():
        _raise(country, "threshold_change", "national.new_advice", changes)
        _raise(country, "feed_silent", "national.silences", silent)
        _raise(country, "data_quality", "national.unusable", unusable)


def _raise(country: Workplace, kind: AlertKind, code: str, news: News) -> None:
    lines = {f"{kind}:{digest_of(*subject)}": line for subject, line in news.items()}
    if new := first_mentions(country, lines):
        told = [line for subject, line in lines.items() if subject in new]
        message = Message(code, count=len(told), lines=told)
        raise_alert(country, Alert(kind, (country.as_of, digest_of(sorted(new))[:6]), message))
