"""Which [sources] tables apply to a file or a sheet."""

from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from itsc.schemas.settings import Settings
from itsc.schemas.sources import Source
from itsc.schemas.vocabulary import fold


def matches(path: Path, pattern: str) -> bool:
    return PurePosixPath(fold(path.as_posix())).match(fold(pattern).replace("\\", "/"))


def source_for(path: Path, sheet: str | None, settings: Settings) -> Source:
    """Every [sources] table that matches, merged. The narrower pattern wins where they differ."""
    matching = [
        source
        for source in settings.sources.values()
        if matches(path, source.pattern) and fnmatchcase(fold(sheet or ""), fold(source.sheet))
    ]
    merged = Source()
    for source in sorted(matching, key=lambda s: len((s.pattern + s.sheet).replace("*", ""))):
        update = source.model_dump(exclude_unset=True)
        for name in ("columns", "values", "leave_out"):
            update[name] = getattr(merged, name) | getattr(source, name)
        merged = merged.model_copy(update=update | {"ignore": merged.ignore + source.ignore})
    return merged
