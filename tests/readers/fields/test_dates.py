import os
from datetime import date, datetime, time

import pytest
from exports import SCREENED, faults, refusal, scores, settings_with, text, workbook, write
from hypothesis import given
from hypothesis import strategies as st

from itsc.readers.fields.days import day_of
from itsc.readers.programme import read_export
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.faults import Fault

PI_DAY = date(2026, 3, 14)


def dated(*cells):
    return text(SCREENED, *(f'P{n},"{cell}",50' for n, cell in enumerate(cells)))


def days(export):
    return export.screenings["screened_on"].to_list()


def test_every_spelling_of_one_day(read):
    cells = [
        *("2026-03-14", "2026/3/14", "20260314", "46095", "46095,25", "14/03/26", "14.03.2026"),
        *("14-Mar-26", "14MAR2026", "Saturday, March 14th, 2026", "14 mars 2026", "14 março 2026"),
        *("14 de marzo de 2026", "14 марта 2026 г.", "2026-03-14T23:30:00.123+06:00"),
        *("14/03/2026 9:30 PM", "2026-03-14 00:00:00 UTC", "١٤/٠٣/٢٠٢٦"),
    ]
    assert days(read(dated(*cells))) == [PI_DAY] * len(cells)


def test_what_is_not_a_whole_real_date_is_set_aside(read):
    export = read(dated("46095", "14/03/2026", "2026", "31/04/2026", "Mar-26", "1926-03-14", "-"))
    assert days(export) == [PI_DAY] * 2
    assert list(faults(export).values()) == [Fault.BAD_DATE] * 4 + [Fault.NO_DATE]


def test_times_are_kept_and_midnight_is_no_time(read):
    cells = [
        "2026-03-14T09:30:05Z",
        "2026-03-14 12:10 a.m.",
        "46095.75",
        "2026-03-14 00:00",
        "46095",
    ]
    times = read(dated(*cells)).screenings["screened_at"].to_list()
    assert times == [time(9, 30, 5), time(0, 10), time(18), None, None]


def test_an_ambiguous_column_is_refused_until_something_settles_it(read):
    with pytest.raises(RefusedFileError, match=r'"screened_on" could have .* date_order'):
        read(dated("03/04/2026", "31/04/2026", "2026-04-25"))
    assert days(read(dated("03/04/2026", "25/04/2026")))[0] == date(2026, 4, 3)
    assert days(read(dated("03/04/2026", "04/25/2026")))[0] == date(2026, 3, 4)
    assert days(read(dated("03/04/2026"), source={"date_order": "mdy"})) == [date(2026, 3, 4)]
    assert days(read(dated("03/03/2026"))) == [date(2026, 3, 3)]


def test_a_registers_other_date_column_settles_it_too(read):
    header = f"{SCREENED},tested_on,result"
    assert days(read(text(header, "A,12/03/2026,50,14/03/2026,0"))) == [date(2026, 3, 12)]
    export = read(text(header, "A,02/03/2026,50,04/03/2026,0", "B,14/03/2026,5,,"))
    assert export.results["tested_on"].to_list() == [date(2026, 3, 4)]


def test_a_column_in_both_orders_is_refused(read):
    with pytest.raises(RefusedFileError, match="some rows only"):
        read(dated("25/04/2026", "04/25/2026", "03/04/2026"))


def test_a_stated_order_that_the_dates_contradict_is_refused(read):
    with pytest.raises(RefusedFileError, match='do not fit date_order = "dmy"'):
        read(dated("04/03/2026", "04/25/2026", "04/26/2026"), source={"date_order": "dmy"})


@pytest.mark.parametrize("cells", [["24/03/14"], ["24/03/14", "24/03/15", "24/03/28"]])
def test_a_year_first_machine_is_not_read_as_day_first(read, cells):
    with pytest.raises(RefusedFileError, match="year first"):
        read(dated(*cells))
    assert days(read(dated(*cells), source={"date_order": "ymd"}))[0] == date(2024, 3, 14)


def test_dates_that_a_spreadsheet_half_converted_are_refused(read):
    def sheet(*converted):
        cells = [*converted, "14/03/2026", "25/03/2026"]
        return workbook(March=[SCREENED.split(","), *(["A", cell, 50] for cell in cells)])

    with pytest.raises(RefusedFileError, match="swapped"):
        read(sheet(datetime(2026, 1, 3), datetime(2026, 11, 3)))
    assert len(scores(read(sheet(datetime(2026, 3, 1), datetime(2026, 3, 11))))) == 4


SPELLINGS = {
    "dmy": ["%d/%m/%Y", "%d.%m.%y", "%d-%b-%y", "%A %d %B %Y", "%Y%m%d"],
    "mdy": ["%m/%d/%Y", "%m-%d-%y", "%B %d, %Y", "%Y-%m-%d"],
    "ymd": ["%y/%m/%d", "%Y.%m.%d", "%y-%b-%d"],
}


@given(st.dates(date(2000, 1, 1), date(2069, 12, 31)))
def test_whatever_strftime_writes_is_read_back(day):
    for order, spellings in SPELLINGS.items():
        assert {day_of(day.strftime(spelling), order) for spelling in spellings} == {day}


@given(st.text("0123456789/-. :٣²marT", max_size=16), st.sampled_from(list(SPELLINGS)))
def test_any_text_is_a_recent_day_or_nothing(cell, order):
    day = day_of(cell, order)
    assert day is None or 2000 <= day.year < 2070


def test_stamps_of_every_kind(read):
    cells = [
        *("14/03/2026 14.15", "14.03.2026 14.15.00", "14/03/2026 à 14h15", "14Mar2026:14:15:00"),
        *("Sat Mar 14 14:15:00 EAT 2026", "2026-03-14 14:15:00 WIB", "14/03/2026 2:15:00 CH"),
        *("Sat Mar 14 2026 14:15:00 GMT+0300 (East Africa Time)", "14:15 14/03/2026"),
        *(
            "14-MAR-26 02.15.00.000000 PM",
            "20260314T141500Z",
            "20260314141500",
            "2026-03-14_14-15-00",
        ),
        *("2026-03-14T14:15:00+03:00[Africa/Nairobi]", "March 14, 2026 at 2:15 p. m."),
        *(
            "Sat, 14 Mar 2026 14:15:00 +0000",
            "১৪/০৩/২০২৬ ১৪:১৫",
            "14/03/2026 - 14:15 hrs",
            "2026-03-14 1415",
        ),
    ]
    stamps = read(dated(*cells)).screenings.select("line", "screened_on", "screened_at")
    assert stamps.rows() == [(n + 2, PI_DAY, time(14, 15)) for n in range(len(cells))]


def test_months_and_digits_of_other_languages(read):
    cells = [
        *(
            "14 Maret 2026",
            "14 Machi 2026",
            "Sabtu, 14 Mar 2026",
            "sam. 14 mars 2026",
            "14 мар. 2026",
        ),
        *(
            "১৪ মার্চ ২০২৬",
            "14 मार्च 2026",
            "١٤ مارس ٢٠٢٦",
            "ngày 14 tháng 3 năm 2026",
            "2026年3月14日",
        ),
        *(
            "14 березня 2026",
            "๑๔/๐๓/๒๐๒๖",
            "Sat 14/03/2026",
            "14032026",
            "1773497700",
            "2026-03-14 2PM",
            "2026-03-14+03:00",
            "14 03 2026",
        ),
    ]
    assert days(read(dated(*cells))) == [PI_DAY] * len(cells)


@pytest.fixture
def read_in_december(tmp_path):
    def read(*cells, **source):
        path = write(tmp_path / "export.csv", dated(*cells))
        os.utime(path, (saved := datetime(2026, 12, 1).timestamp(), saved))
        return read_export(path, settings_with(sources={"all": source}))

    return read


@pytest.mark.parametrize(
    "cell", ["2569-11-02", "2 พ.ย. 2569", "२०८३/०७/१६", "16/07/83", "۱۴۰۵/۰۸/۱۱", "22/05/1448"]
)
def test_a_calendar_that_its_year_gives_away_is_converted(read_in_december, cell):
    assert days(read_in_december(cell, "2026-11-02")) == [date(2026, 11, 2)] * 2


def test_one_mistyped_year_is_not_another_calendar(read):
    assert faults(read(dated("2026-03-14", "2026-03-15", "2083-03-14"))) == {4: Fault.BAD_DATE}


def test_the_ethiopian_calendar_is_named_and_converted_when_stated(read_in_december):
    cells = ("23/02/2019", "30/02/2019", "05/13/2018", "06/13/2018")
    assert "Ethiopian calendar" in refusal(read_in_december, *cells)
    export = read_in_december(*cells, calendar="ethiopian", date_order="dmy")
    assert days(export) == [date(2026, 11, 2), date(2026, 11, 9), date(2026, 9, 10)]
    assert faults(export) == {5: Fault.BAD_DATE}


def test_dates_that_could_be_ethiopian_are_queried(read_in_december):
    assert faults(read_in_december("2019-03-01")) == {1: Fault.MAYBE_ETHIOPIAN}
    assert faults(read_in_december("2019-03-01", calendar="gregorian")) == {}
    assert faults(read_in_december("2019-03-01", "2019-01-31")) == {}
    assert faults(read_in_december("2016-03-01")) == {}
