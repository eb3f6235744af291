"""IDs, scores, ages and levels, from cells."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from math import inf

import polars as pl

from itsc.readers.fields.cells import Cells, for_each_cell, plain_digits
from itsc.readers.formats import limits
from itsc.schemas import vocabulary as words
from itsc.schemas.errors import RefusedFileError
from itsc.schemas.messages import Message
from itsc.schemas.rows import ADULT, OLDEST, UNREADABLE, UNREADABLE_AGE
from itsc.schemas.vocabulary import fold, name_key

_NEARLY_ALL = 0.98
# A column with this many values, and one for this share of its rows, is no site or subgroup.
_FEWEST_NAMES, _NEARLY_EACH = 20, 0.8
_EDGES = " \t\n\xa0\u2007\u202f\u200b\u200e\u200f\u3000"
_NO_ID = sorted({s for word in words.MISSING for s in (word, word.upper(), word.title())})
# One look at such a column spares it the several that others need.
_PLAIN_ID = r"^[0-9A-Za-z/_-]{0,14}[0-9]$"
_SCORE_SIZES = {
    name: pl.col("number").is_between(low, high, closed="right").sum()
    for name, low, high in (("count", 0, 1e6), ("small", 0, 1), ("large", 1, 100))
}
_AGE = re.compile(
    r"(\d{1,3}(?:[.,]\d*)?(?:e\+?\d{1,2})?) ?(?:\+|y|yrs?|years?|ans?|anos?|лет|года?"
    r"|(?P<months>m|mo|months?|mois|meses|мес))?"
)
_CHILD_BAND = re.compile(r"(?:\d+ ?(?:-|to) ?|<= ?|≤ ?)(\d{1,3})\b|(?:<|under) ?(\d{1,3})\b|child")


def identifiers(cells: Cells, name: str) -> pl.Series:
    """Text, unchanged but for spaces and the digits' script: `0042` and `42` are two people."""
    if cells[name].str.contains(_PLAIN_ID).all():
        return cells[name]
    column = plain_digits(_unwrapped(cells[name]))
    if _lost_digits(column):
        column = column.str.replace(r"^[1-9][0-9]{15,}$", UNREADABLE)
    is_empty = column.is_in([*_NO_ID, "NaN", "None"])
    return column.set(is_empty, None) if is_empty.any() else column


def _unwrapped(column: pl.Series) -> pl.Series:
    column = column.str.strip_chars(_EDGES)
    # ="0042" is how some exports shield leading zeros from Excel.
    if column.str.starts_with('="').any():
        return column.str.replace(r'^="(.*)"$', "$1")
    # One gap in a column of whole numbers makes pandas write them all as 42.0.
    return column.str.strip_suffix(".0") if column.str.ends_with(".0").all() else column


def people(cells: Cells) -> pl.Series:
    """Each row's ID, from the first of its ID columns that is filled in."""
    ids, *others = (identifiers(cells, name) for name in cells.names("person_id"))
    for other in others:
        ids = ids.fill_null(other)
    if "sample_id" in cells.headers:
        ids = _pools_named_as_samples(ids, identifiers(cells, "sample_id"))
    return ids


def _pools_named_as_samples(ids: pl.Series, samples: pl.Series) -> pl.Series:
    """A laboratory has no patient to enter for a pool, and names it as the sample."""
    is_nobody = ids.str.contains(r"(?i)^pool(?:ed)?(?: of \d| samples?)?$")
    # P12 is a pool, unless patients' samples are numbered that way too.
    is_short = samples.str.contains(r"(?i)^pl?[-_ /]?\d")
    is_pool = samples.str.contains("(?i)pool") | (is_short & (not (is_short & ~is_nobody).any()))
    return samples.zip_with(is_nobody.fill_null(is_pool).fill_null(False), ids)


def _lost_digits(column: pl.Series) -> bool:
    """Whether every long number has only the 15 digits that a spreadsheet keeps."""
    if not ((sizes := column.str.len_bytes()) > 15).any():
        return False
    long = column.filter(sizes.is_between(16, 30))
    long = long.filter(long.str.contains("^[1-9][0-9]+$"))
    return len(long) > 2 and all(
        not number[15:].strip("0") or int(float(f"{int(number):.15g}")) == int(number)
        for number in long
    )


def scores(cells: Cells, name: str, cads: pl.DataFrame, remedy: Message) -> pl.Series:
    """Scores in points: null for an empty cell, and NaN for one that is no number.

    `cads` has each row's `scale`, and whatever tells its products apart. Rows that are not
    `is_sure` of their scale cannot show it to be wrong.
    """
    text, scale = pl.col("text"), pl.col("scale")
    frame = cads.with_columns(text=cells[name])
    frame = frame.with_columns(number=text.cast(pl.Float64, strict=False))
    if frame["number"].null_count() > frame["text"].null_count():
        frame = frame.with_columns(text=plain_digits(frame["text"]))
        plain = text.str.normalize("NFKC").str.strip_chars(_EDGES).str.replace("[,٫]", ".")
        figure = plain.str.replace("−", "-").str.strip_chars_end("% ").cast(float, strict=False)
        points = pl.when(plain.str.ends_with("%")).then(figure * scale / 100).otherwise(figure)
        frame = frame.with_columns(number=pl.when(plain != "").then(points.fill_null(math.nan)))
    _check_scale(
        frame.filter("is_sure") if "is_sure" in cads else frame,
        cads.columns,
        cells.headers[name],
        remedy,
    )
    return frame["number"]


def likely_scale(column: pl.Series) -> int:
    plain = plain_digits(column).str.strip_chars().str.replace("[,٫]", ".")
    numbers = plain.cast(pl.Float64, strict=False)
    small, count = int(numbers.is_between(0, 1).sum()), int((numbers >= 0).sum())
    return 1 if small > _NEARLY_ALL * count else 100


def _check_scale(frame: pl.DataFrame, cad: list[str], header: str, remedy: Message) -> None:
    """Refuse scores that are plainly on another scale. A few strays are only set aside."""
    keys = [name for name in cad if name == "scale" or frame[name].count()]
    tallies = frame.group_by(keys).agg(**_SCORE_SIZES)
    for scale, count, small, large in tallies[["scale", *_SCORE_SIZES]].rows():
        if scale == 100 and small >= 3 and small > _NEARLY_ALL * count:
            code = "files.scores_to_1"
        elif scale == 1 and (large > count / 2 or large > max(2, count / 5)):
            code = "files.scores_to_100"
        elif scale and count - small - large > max(10, count / 2):
            code = "files.scores_over_100"
        else:
            continue
        raise RefusedFileError(code, column=header, scale=scale, remedy=remedy)


def age_of(cell: str) -> int:
    """Whole years, from `49`, `49.5`, DICOM's `049Y` or `6 months`."""
    found = _AGE.fullmatch(fold(cell))
    years = float(found[1].replace(",", ".")) / (12 if found["months"] else 1) if found else inf
    return int(years) if years < 1_000 else UNREADABLE_AGE


def bands_of(ages: pl.Series, starts: Sequence[int]) -> pl.Series:
    names = [f"{low}-{high - 1}" for low, high in pairwise((0, *starts))] + [f"{starts[-1]}+"]
    return pl.Series([names[bisect_right(starts, age)] for age in range(OLDEST + 1)]).gather(ages)


def is_child_band(band: str) -> bool:
    found = _CHILD_BAND.match(fold(band).replace("–", "-"))
    return found is not None and int(found[1] or 0) < ADULT and int(found[2] or 0) <= ADULT


def levels(cells: Cells, name: str, *, limited: bool = True) -> pl.Series:
    """A column's levels, with one spelling for each word that is known in such a column."""
    if not (column := cells[name]).count():
        return cells.nothing(pl.String)
    distinct = column.unique()
    if limited:
        check_level_count(distinct, cells.headers.get(name, name))
    _refuse_names(cells, name, distinct)
    seen = [word_of(cell or "") for cell in distinct]
    known = _known_levels(name_key(name.split(":", 1)[-1]), set(seen))
    spellings = [
        None if fold(cell or "") in words.MISSING else known.get(word) or _tidy(cell) or None
        for cell, word in zip(distinct, seen, strict=True)
    ]
    return for_each_cell(column, distinct, pl.Series(spellings, dtype=pl.String))


def _refuse_names(cells: Cells, name: str, distinct: pl.Series) -> None:
    """A column that differs from row to row describes people, not groups."""
    if len(distinct) < _FEWEST_NAMES:
        return
    filled = cells[name].is_not_null()
    people = cells.frame["people"].filter(filled).sum() if "people" in cells.frame else filled.sum()
    if len(distinct) > _NEARLY_EACH * float(people):
        raise RefusedFileError("files.levels_are_names", column=cells.headers.get(name, name))


def _known_levels(about: str, seen: set[str]) -> Mapping[str, str]:
    if about in ("sex", "gender"):
        if "h" in seen and "f" not in seen:
            return words.SEXES | {"h": words.LONE_H, "m": "F"}
        return words.SEXES | ({"m": words.LONE_M} if seen & {*words.SEXES} == {"m"} else {})
    if about in ("hiv", "priortb", "symptoms") and "2" not in seen:
        return words.SHORT_ANSWERS | words.STATUSES
    return {} if about == "site" else words.ANSWERS


def check_level_count(values: pl.Series, header: str) -> None:
    if len(values) > words.MAX_LEVELS:
        spellings = values.unique().drop_nulls()
        count = words.unify(spellings).n_unique()
        limits.refuse_over(words.MAX_LEVELS, count, "files.too_many_levels", column=header)


def referral_of(cell: str) -> str | None:
    return words.REFERRALS.get(word_of(cell), UNREADABLE) or None


def decoded(column: pl.Series, codes: Mapping[str, str] | None) -> pl.Series:
    """A column with a source's own codes replaced by what they stand for."""
    if not codes:
        return column
    meanings = {word_of(code): meaning for code, meaning in codes.items()}
    return each_cell(column, lambda cell: meanings.get(word_of(cell), cell))


def each_cell(column: pl.Series, rewrite: Callable[[str], str | None]) -> pl.Series:
    # Unlike parse_each, this sees "-" and "NA", to which a programme may give its own meaning.
    distinct = column.unique()
    rewritten = pl.Series([rewrite(cell or "") for cell in distinct], dtype=pl.String)
    return for_each_cell(column, distinct, rewritten).alias(column.name)


def word_of(cell: str) -> str:
    return fold(cell).removesuffix(".0").removesuffix(",0").removesuffix(".")


def _tidy(cell: str) -> str:
    visible = re.sub(r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f]", "", cell)
    ranged = re.sub(r"^(\d+) ?[-–—] ?(\d+)$", r"\1-\2", " ".join(visible.split()))
    return unicodedata.normalize("NFC", ranged)
