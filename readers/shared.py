"""A file that `itsc share` wrote."""

import json
from pathlib import Path

from itsc.schemas.contracts import GROUP_COUNTS, SITE_MONTH_COUNTS, conforming
from itsc.schemas.errors import ItscError, UsageError
from itsc.schemas.shared import FORMAT, MARK, SharedCounts, with_whole_dates

# A programme of 500 sites writes about a third of this in five years.
MOST_BYTES = 1_000_000_000


def read_shared(path: Path, name: str) -> SharedCounts:
    """`name` is what messages call the file."""
    if path.stat().st_size > MOST_BYTES:
        raise UsageError("national.too_large", file=name, megabytes=MOST_BYTES // 10**6)
    return parse_shared(path.read_bytes(), name)


def parse_shared(content: bytes, name: str) -> SharedCounts:
    try:
        given = json.loads(content, object_hook=with_whole_dates)
    except ValueError, RecursionError:
        code = "national.damaged" if MARK.encode() in content[:100] else "national.not_shared"
        raise UsageError(code, file=name) from None
    if not (isinstance(given, dict) and isinstance(given.get(MARK), int)):
        raise UsageError("national.not_shared", file=name)
    if given[MARK] > FORMAT:
        raise UsageError("national.too_new", file=name)
    try:
        shared = SharedCounts.model_validate(given)
        for version in shared.versions:
            conforming(GROUP_COUNTS, version.cells)
            conforming(SITE_MONTH_COUNTS, version.timeline)
    except ValueError, ItscError:
        raise UsageError("national.damaged", file=name) from None
    return shared
