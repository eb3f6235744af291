from datetime import date, timedelta

from operated import run_steps
from programmes import CAD, GOAL, RESULTS, SCREENINGS

from itsc.schemas.messages import Message
from itsc.tasks.alerts.feeds import watch_feeds
from itsc.tasks.ingest.step import ingest
from itsc.tasks.link.episodes import link


def raised(programme, *days):
    outcomes = (run_steps(programme.folder, day, ingest, link, watch_feeds) for day in days)
    return [alert.message for outcome in outcomes for alert in outcome.alerts]


def silent_sites(since, *sites):
    return Message("alerts.silent_sites", sites=[[site, since] for site in sites])


def export(programme, day, sites="AB", results=True):
    programme.save(
        f"cad{day}.csv", f"{SCREENINGS},site", *(f"{s}{day},{day},80,{s}" for s in sites)
    )
    if results:
        programme.save(f"lab{day}.csv", RESULTS, f"{sites[0]}{day},{day},Negative")


def test_monthly_exports_that_come_two_weeks_late_raise_nothing(programme):
    for month in (1, 2, 3):
        export(programme, date(2025, month, 20))
        assert raised(programme, date(2025, month + 2, 15)) == []


def test_a_programme_with_no_data_yet_raises_nothing(programme):
    assert raised(programme, date(2025, 1, 1), date(2026, 1, 1)) == []


def test_a_feed_that_stops_everywhere_is_one_alert_for_each_outage(programme):
    export(programme, date(2025, 1, 10), "A")
    export(programme, date(2025, 1, 20), "B")
    assert raised(programme, date(2025, 3, 21)) == []
    assert raised(programme, date(2025, 3, 22), date(2025, 4, 1)) == [
        Message("alerts.no_screenings", since="2025-01-20")
    ]
    export(programme, date(2025, 4, 2))
    assert raised(programme, date(2025, 4, 3), date(2025, 7, 1)) == [
        Message("alerts.no_screenings", since="2025-04-02")
    ]


def test_sites_that_fall_silent_share_an_alert_and_are_not_named_again(programme):
    programme.name_every_group()
    export(programme, date(2025, 1, 20), "ABCD")
    export(programme, date(2025, 3, 20), "CD")
    assert raised(programme, date(2025, 4, 1)) == [silent_sites("2025-01-20", "A", "B")]
    export(programme, date(2025, 5, 20), "D")
    assert raised(programme, date(2025, 6, 1), date(2025, 6, 2)) == [
        silent_sites("2025-03-20", "C")
    ]


def test_results_that_stop_while_screening_goes_on_are_noticed(programme):
    programme.configure(f"{GOAL}{CAD}[alerts]\nsilent_days = 7")
    day = date(2025, 1, 1)
    export(programme, day)
    export(programme, day + timedelta(7), results=False)
    assert raised(programme, day + timedelta(8)) == [
        Message("alerts.no_results", since="2025-01-01")
    ]
