from pathlib import Path

import pytest
from programmes import CAD, GOAL, RESULTS, SCREENINGS

import itsc
from itsc.schemas.errors import UsageError
from itsc.schemas.messages import Message
from itsc.schemas.vocabulary import MAX_LEVELS
from itsc.tasks.ingest import reading
from itsc.tasks.programme.saves import withdraw

A, B, C = "A,2026-03-01,10", "B,2026-03-01,20", "C,2026-04-01,30"


def test_overlapping_exports_and_copies_give_each_record_once(programme):
    programme.save("march.csv", SCREENINGS, A, B)
    programme.save("march_copy.csv", SCREENINGS, A, B)
    programme.save("year.csv", SCREENINGS, A, B, C, C, "D,2026-04-01,610")
    assert programme.load().scores() == [10, 20, 30]
    assert programme.accounts() == {
        "march.csv": (2, 2, 0, 0),
        "march_copy.csv": (2, 0, 2, 0),
        "year.csv": (5, 1, 3, 1),
    }
    assert programme.problems.select("file", "line", "column").rows() == [("year.csv", 6, "score")]


def test_a_later_save_updates_records_and_keeps_those_it_lacks(programme):
    programme.save("export.csv", SCREENINGS, A, B)
    programme.load()
    programme.save("export.csv", SCREENINGS, "B,2026-03-01,15", C)
    assert programme.load().scores() == [10, 15, 30]
    assert programme.intake["code", "figures"].row(0) == ("saves.retained", '{"count":1}')
    assert programme.problems.is_empty()


def test_a_later_save_can_correct_a_result_or_a_site(programme):
    programme.name_every_group()
    programme.save("cad.csv", f"{SCREENINGS},site", f"{A},Nroth")
    programme.save("lab.csv", RESULTS, "A,2026-03-02,Positive")
    programme.load()
    programme.save("cad.csv", f"{SCREENINGS},site", f"{A},North")
    programme.save("lab.csv", RESULTS, "A,2026-03-02,Negative")
    totals = programme.load().totals()
    assert (totals["screened"], totals["cartridges"], totals["confirmed"]) == (1, 1, 0)
    assert programme.totals(site="North") == totals


def test_problems_outlive_an_overwrite_but_not_a_correction(programme):
    programme.save("export.csv", SCREENINGS, A, "B,2026-03-01,200")
    programme.load()
    programme.save("export.csv", SCREENINGS, C, "D,2026-04-01,400")
    assert programme.load().problems["earlier"].to_list() == [False, True]
    programme.save("export.csv", SCREENINGS, C, "D,2026-04-01,40")
    assert programme.load().problems["earlier"].to_list() == [True]
    assert itsc.export(programme.folder, "problems")["file"].item() == "export.csv (earlier save)"


def test_tidying_the_inbox_loses_nothing(programme):
    programme.save("a.csv", SCREENINGS, A)
    before = programme.load().state()
    (programme.folder / "inbox" / "a.csv").unlink()
    assert programme.load().state() == before


def test_a_withdrawn_file_stays_out_under_any_name_until_undone(programme):
    programme.save("right.csv", SCREENINGS, A)
    programme.save("wrong.csv", SCREENINGS, "A,2026-03-01,99", B)
    assert programme.load().scores() == [20, 99]
    withdraw(programme.folder, programme.folder / "inbox" / "wrong.csv")
    programme.save("renamed.csv", SCREENINGS, "A,2026-03-01,99", B)
    assert programme.load().scores() == [10]
    assert programme.accounts()["wrong.csv"] == (2, 0, 0, 2)
    withdraw(programme.folder, Path("wrong.csv"), undo=True)
    assert programme.load().scores() == [20, 99]


def test_withdrawing_takes_the_latest_save_and_says_what_is_left(programme):
    programme.save("other.csv", SCREENINGS, C)
    for row in A, B:
        programme.save("export.csv", SCREENINGS, row)
        programme.load()
    assert withdraw(programme.folder, Path("export.csv")) == Message(
        "programme.latest_withdrawn", name="export.csv", count=1
    )
    assert programme.load().scores() == [10, 30]
    withdraw(programme.folder, Path("export.csv"), every_save=True)
    assert programme.load().scores() == [30]
    with pytest.raises(UsageError, match="never loaded"):
        withdraw(programme.folder, Path("exprot.csv"))


def test_a_bad_file_blocks_no_other_and_is_retried_when_settings_change(programme):
    programme.save("a.csv", "Numero,Jour,Valeur", B)
    programme.save("b.csv", SCREENINGS, A)
    programme.save("~$book.xlsx", "lock")
    (programme.folder / "inbox" / "empty.csv").touch()
    assert programme.load().intake["status"].to_list() == ["refused", "loaded", "refused"]
    columns = '{ person_id = "Numero", screened_on = "Jour", score = "Valeur" }'
    programme.configure(f'{GOAL}{CAD}[sources.x]\npattern = "a.csv"\ncolumns = {columns}\n')
    assert programme.load().scores() == [10, 20]
    assert programme.accounts()["b.csv"] == (1, 1, 0, 0)


def test_a_file_that_changes_while_read_is_left_for_the_next_run(programme, monkeypatch):
    read = reading.read_export

    def read_during_a_copy(path, settings):
        export = read(path, settings)
        programme.save("a.csv", SCREENINGS, A, B)
        return export

    programme.save("a.csv", SCREENINGS, A)
    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_export", read_during_a_copy)
        assert programme.load().intake["status"].item() == "waiting"
        assert not programme.counted
    assert programme.load().scores() == [10, 20]


def test_too_many_levels_across_files_refuses_the_file_whole(programme):
    for name in "ab":
        rows = (f"{name}{n},2026-03-01,5,{name}{n // 2}" for n in range(MAX_LEVELS * 4 // 3))
        programme.save(f"{name}.csv", f"{SCREENINGS},hut", *rows)
    programme.configure(GOAL.replace('"site"', '"hut"') + CAD)
    assert programme.load().totals()["screened"] == MAX_LEVELS * 4 // 3
    assert (
        programme.intake.filter(status="refused")["code"].item() == "files.too_many_levels_in_all"
    )


def test_spellings_of_a_level_merge_across_files(programme):
    programme.name_every_group()
    programme.save("a.csv", f"{SCREENINGS},site,sex", f"{A},site 1 ,male")
    programme.save("b.csv", f"{SCREENINGS},site,sex", f"{B},Site 1,M", f"{C},,")
    levels = programme.load().counted["6"].counts.cells["level"]
    assert set(levels) == {"all", "Site 1", "M", "unknown"}


def test_unused_columns_never_enter_the_store(programme):
    header = f"{SCREENINGS},name,phone,hiv"
    programme.save(
        "a.csv", header, "KEPT-ID,2026-03-01,10,SECRET,SECRET,SECRET", "B,never,1,SECRET,,"
    )
    programme.load()
    stored = b"".join(path.read_bytes() for path in (programme.folder / "store").iterdir())
    assert b"KEPT-ID" in stored
    assert b"SECRET" not in stored
