"""The time of day in a date stamp, wherever it stands and however it is written."""

import polars as pl

from itsc.readers.fields.cells import plain_digits

_AFTERNOON = r"p\.?\s?m\b\.?|ch\b|م|下午"
_HALF = rf"{_AFTERNOON}|a\.?\s?m\b\.?|sa\b|ص|上午"
_ZONE = (
    r"(?:\s*(?:hrs?\b|h\b|น\.|(?-i:[A-Z][a-z]+/\w+|[A-Z]{1,5}\b)))?"
    r"(?:\s*[+-][0-9]{1,2}(?::?[0-9]{2})?)?(?:\s*(?-i:[A-Z]{3,5}\b))?(?:\s*[(\[].*[)\]])?"
)
_CLOCK = (
    r"(?i)(?:^|[T\s,:_@])\s*([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?(?:[.,:][0-9]+)?"
    rf"\s*({_HALF})?{_ZONE}"
)
# 14.15, 14h15 and 141500 are times only after a whole date.
_AFTER_A_DATE = r"^(\D*\d+\D+\d+[-/. ]\d+|\D*\d+\D+\d{2,4}|\d{8})(,?(?:\s+\D{1,3})?[T\s_]+)"
_DOTTED = rf"{_AFTER_A_DATE}(\d\d?)[.hH-](\d\d)(?:[.m-](\d\d))?(\D|$)"
_PACKED = r"^(\d{8}|\d{4}-\d\d-\d\d)[T\s_]?(\d\d)(\d\d)(\d\d)?((?:[.Z+]|\s).*)?$"
_SERIAL = r"^\s*[0-9]{5}([.,][0-9]+)\s*$"
_BARE_DAY = r"^\s*[0-9]{1,8}(?:[-/][0-9]+[-/][0-9]{1,4}|\.[0-9]+\.[0-9]{1,4})?\s*$"


def without_times(stamps: pl.Series) -> tuple[pl.Series, pl.Series | None]:
    """Each stamp's day, as text, and its time, if any has one."""
    if ":" not in str(stamps.first()) and stamps.unique().str.contains(_BARE_DAY).all():
        return stamps, None
    stamps = plain_digits(stamps)
    if not stamps.str.contains(":", literal=True).all():
        colons = stamps.str.replace(_PACKED, "$1 $2:$3:$4$5")
        colons = colons.str.replace(_DOTTED, "$1 $3:$4:$5$6").str.replace(r":(\D|$)", "$1")
        stamps = stamps.zip_with(stamps.str.contains(r"\d:\d").fill_null(True), colons)
    clock = stamps.str.extract_groups(_CLOCK).struct.unnest().with_columns(stamps.alias("stamp"))
    hour, minute, second = (pl.col(group).cast(pl.Int64) for group in "123")
    is_late = pl.col("4").str.contains(f"(?i){_AFTERNOON}")
    hour = (hour % 12 + 12 * is_late).fill_null(hour)
    second = second.fill_null(0)
    written = pl.when(hour < 24, minute < 60, second < 60).then(3600 * hour + 60 * minute + second)
    fraction = pl.col("stamp").str.extract(_SERIAL).str.replace(",", ".").cast(pl.Float64)
    seconds = written.fill_null((fraction * 86_400).round().clip(0, 86_399).cast(pl.Int64))
    # Midnight is how spreadsheets write no time.
    times = clock.select((seconds.replace(0, None) * 10**9).cast(pl.Time)).to_series()
    return stamps.str.replace(_CLOCK, " "), times
