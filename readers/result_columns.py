"""Which of a table's columns hold TB results, and which date goes with each."""

from collections.abc import Collection, Sequence

from itsc.readers import headers
from itsc.readers.formats.tables import RawTable
from itsc.readers.lookalikes import has_result_words
from itsc.schemas.vocabulary import name_key


def result_columns(table: RawTable, free: Collection[int], bare: int | None) -> list[int]:
    """Those whose headers say so, the first test first. `bare` is one called just Result."""
    found: dict[tuple[str, frozenset[str]], int] = {}
    titles = {
        index: about for index in free if (about := headers.result_header(table.header[index]))
    }
    # Of two columns for one test, as with a code and its label, the one that says result is read.
    for index, about in sorted(titles.items(), key=lambda title: not title[1].says_result):
        # A column called Repeat Xpert may only say whether there was one.
        cells = () if about.says_result else table.sample(index)
        if (about.assay or about.marks) and (not cells or has_result_words(cells)):
            found.setdefault((about.assay or "xpert", about.marks), index)
    coded = (index for index in titles if name_key(table.header[index]) == "xpert")
    if (first := next(coded, None) if bare is None else bare) is not None:
        found.setdefault(("xpert", frozenset()), first)
    # On its own, a Final result could be the X-ray's.
    if all(headers.says_final(table.header[i]) and not titles[i].assay for i in found.values()):
        return []
    return [
        found[key] for key in sorted(found, key=lambda k: (k[0] != "xpert", bool(k[1]), found[k]))
    ]


def own_dates(table: RawTable, results: Sequence[int], free: Collection[int]) -> list[int | None]:
    """For each result column, the one named as its date."""
    dates = {headers.dated_test(table.header[index]): index for index in sorted(free, reverse=True)}

    def date_of(index: int) -> int | None:
        about = headers.result_header(table.header[index])
        if about is None:
            return None
        keys = [(about.assay, about.marks)]
        keys += [(None, about.marks), ("xpert", about.marks)] if about.marks else []
        return next((dates[key] for key in keys if key in dates and any(key)), None)

    return [date_of(index) for index in results]
