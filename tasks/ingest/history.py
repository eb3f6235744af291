"""Settles each new save against the earlier saves of its file."""

from datetime import date

import polars as pl

from itsc.schemas.alerts import Alert
from itsc.schemas.messages import Message
from itsc.sql.store import ROW_TABLES, Store
from itsc.stats.monitoring.strays import MOST_STRAYS, last_day
from itsc.tasks.alerts.outbox import raise_alert
from itsc.tasks.context import Programme
from itsc.tasks.ingest.omissions import Save, judge


def settle(programme: Programme) -> None:
    store = programme.store
    if not any(store.rows("history.unsettled")[0]):
        return
    with store.transaction():
        _note_reaches(store, max(programme.as_of, date.today()))
        while store.value("history.next_round"):
            for table in ROW_TABLES:
                store.run("history.merge", rows=table)
            _judge_round(store)
            store.run("history.end_round")
        if store.value("history.any_withdrawn"):
            for table in ROW_TABLES:
                store.run("history.rehome", rows=table)


def unsettle(store: Store, digest: str) -> None:
    """Has the saves with this content, and those after them, judged again by the next `settle`."""
    store.run("history.unsettle", digest=digest)
    for table in ROW_TABLES:
        store.run("history.forget_fates", rows=table)
        store.run("history.rehome", rows=table)
    store.run("checkpoints.relink_everyone")


def left_out(store: Store) -> pl.DataFrame:
    """For each save, how many lines that it left out are `queried`, and how many `deleted`."""
    store.define("history.left_out")
    return store.frame("history.omissions")


def announce_queries(programme: Programme) -> None:
    """The file is not named, as its name may be a patient's."""
    for save in left_out(programme.store).filter(pl.col("queried") > 0).to_dicts():
        message = Message("saves.queried", count=save["queried"])
        raise_alert(programme, Alert("data_quality", ("save", save["since"]), message))


def _note_reaches(store: Store, today: date) -> None:
    days = store.rows("history.last_days", strays=MOST_STRAYS, today=today)
    reaches = [(save_id, last_day(*dates) or date.min) for save_id, *dates in days]
    schema = {"save_id": pl.Int32, "reach": pl.Date}
    store.run("history.keep_reaches", incoming=pl.DataFrame(reaches, schema, orient="row"))


def _judge_round(store: Store) -> None:
    store.define("ids.macros")
    compared, saves = store.frame("history.compare"), store.frame("history.saves")
    for due in compared["due"].unique():
        lineage = [Save(*save) for save in saves.filter(due=due).drop("due").rows()]
        fates, query = judge(compared.filter(due=due), lineage)
        store.run("history.keep_query", due=due, query=query)
        for table in ROW_TABLES:
            own = fates.filter(kind=table).select("row_id", "fate", due=due)
            store.run("history.keep_fates", rows=table, incoming=own)
            if query == "misdated" and (answer := lineage[-1].answer) != "keep":
                fate = "deleted" if answer else "queried"
                store.run("history.doubt_earlier", rows=table, due=due, fate=fate)
