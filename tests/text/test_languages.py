"""A programme's language reaches every way in, and changes nothing but the words."""

import pickle
from typing import get_args

import polars as pl
import pytest
from operated import APRIL, alerting, run_without_reports, stored, too_high
from programmes import CAD, GOAL, Programme

import itsc
from itsc.cli.output import as_text
from itsc.reports.charts.drawing import svg
from itsc.schemas.errors import ItscError
from itsc.schemas.languages import LanguageCode, speaking, spoken
from itsc.schemas.settings import load_settings
from itsc.sql.opening import store_path
from itsc.tasks.context import open_programme
from itsc.tasks.link.episodes import last_link
from itsc.text import cascade, formats, labels, lists
from itsc.text.catalogue import say

FRENCH = 'language = "fr"\n'


def plain(text):
    return text.replace("\u202f", " ").replace("\xa0", " ")


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("en", ["12,345", "90.5%", "4 Mar 2026", "0 files", "1.5 months", "1.5 days"]),
        ("fr", ["12 345", "90,5 %", "4 mars 2026", "0 fichier", "1,5 mois", "1,5 jour"]),
        ("pt", ["12 345", "90,5%", "4/03/2026", "0 ficheiros", "1,5 meses", "1,5 dias"]),
    ],
)
def test_numbers_dates_and_plurals(code, written):
    with speaking(code):
        found = [
            formats.count(12_345),
            formats.percent(0.905, 1),
            formats.day("2026-03-04"),
            say("records.files", count=0),
            formats.duration(1.5),
            say("checks.value", check="turnaround", value=1.5),
        ]
    assert list(map(plain, found)) == written


def test_tables_and_charts_have_local_numbers():
    axis = {"field": "n", "type": "quantitative", "axis": {"format": ".1%", "values": [0.125]}}
    with speaking("fr"):
        table = as_text(pl.DataFrame({"file": ["a,b.csv"], "rows": [1234], "share": [0.5]}))
        chart = svg({"mark": "point", "data": {"values": [{"n": 0.2}]}, "encoding": {"x": axis}})
    assert plain(table).splitlines()[1] == "a,b.csv  1 234    0,5"
    assert ">12,5 %<" in plain(chart)


@pytest.mark.parametrize("code", get_args(LanguageCode))
def test_titles_of_sheets_suit_excel(code):
    sheets = "groups indicators summary totals months sites costs audit recommendations thresholds "
    sheets += "alerts files problems failed_checks columns overview"
    private = "rows_to_fix awaiting near_matches not_screened replaced corrections"
    with speaking(code):
        titles = [formats.fill(labels.WORDING[name]) for name in sheets.split()]
        titles += [formats.fill(lists.WORDING[name]) + " 2" for name in private.split()]
        titles += [say(f"cascade.{name}") for name in cascade.WORDING if name.startswith("sheet.")]
    assert max(map(len, titles)) <= 31
    assert len({title.lower() for title in titles}) == len(titles)


def test_a_change_of_language_renews_the_words_and_nothing_else(programme, webhook, cli):
    settings = alerting(webhook.url())
    too_high(programme).configure(settings)
    first = itsc.run(programme.folder, APRIL)
    kept = ("tables.alerts", "tables.recommendations", "tables.indicators")
    before, sent = [stored(programme, name) for name in kept], len(webhook.received)
    with open_programme(programme.folder) as opened:
        linked = last_link(opened.store)

    programme.configure(FRENCH + settings)
    assert "Abaisser le seuil de 70" in cli("status", programme.folder).out
    again = itsc.run(programme.folder, APRIL)
    assert "Lower the threshold from 70" in first.headline
    assert "Abaisser le seuil de 70" in again.headline
    assert "Abaisser le seuil de 70" in again.report.read_text(encoding="utf-8")
    assert (again.alerts, again.loaded, len(webhook.received)) == ([], [], sent)
    assert sent > 0
    assert all(stored(programme, name).equals(was) for name, was in zip(kept, before, strict=True))
    with open_programme(programme.folder) as opened:
        assert last_link(opened.store) == linked


def test_each_programme_keeps_its_language_after_the_call(tmp_path, cli):
    outcomes = {}
    for code in "fr", "pt":
        programme = too_high(Programme(tmp_path / code, f'language = "{code}"\n{GOAL}{CAD}'))
        outcomes[code] = run_without_reports(programme.folder, APRIL)
    assert spoken() == "en"
    assert "changer le seuil" in outcomes["fr"].alerts[-1].title
    assert "alterar o limiar" in pickle.loads(pickle.dumps(outcomes["pt"])).alerts[-1].title
    assert "pessoas" in " ".join(
        itsc.plan_cost(tmp_path / "pt", population=1000, test_cost=10).notes
    )
    applied = cli("apply", tmp_path / "fr", "--threshold", 52.5, "--from", APRIL)
    assert plain(applied.out).startswith("Enregistré : CAD4TB 6 à 52,5")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("[linkage]\ndays_after = 'x'\n", "linkage days_after : écrivez un nombre entier."),
        ("[linkage]\ndays_after = 400\n", "linkage days_after : écrivez au plus 366."),
        ("[linkage\n", "écrivez les décimales avec un point."),
    ],
)
def test_wrong_settings_are_told_in_their_language(programme, webhook, cli, fault, words):
    programme.configure(FRENCH + alerting(webhook.url(), more=fault))
    with pytest.raises(ItscError) as raised:
        itsc.run(programme.folder)
    assert words in plain(str(raised.value))
    assert words in plain(cli("status", programme.folder).err)
    assert "a échoué à cause de ses paramètres" in webhook.received[0]["title"]


def test_a_broken_store_is_announced_in_the_language(programme, webhook):
    programme.configure('language = "pt"\n' + alerting(webhook.url()))
    store_path(programme.folder).parent.mkdir()
    store_path(programme.folder).write_text("not a database")
    with pytest.raises(ItscError):
        itsc.run(programme.folder)
    assert "falhou por causa da base de dados" in webhook.received[0]["title"]


def test_an_unknown_language_is_refused_with_the_known_ones(programme, cli):
    programme.configure('language = "de"\n' + GOAL + CAD)
    assert "language: write one of: 'en', 'fr', 'pt'." in cli("run", programme.folder).err


def test_a_programme_can_start_in_its_language(tmp_path, cli):
    assert "1. Edite" in cli("init", tmp_path, "--language", "pt").out
    assert load_settings(tmp_path).language == "pt"
