"""A programme's counts, as the national team gets them."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from itsc.schemas.counts import ALL, EVERYONE
from itsc.schemas.scores import GRID_STEPS
from itsc.schemas.settings import Settings, load_settings
from itsc.schemas.shared import MONTHLY_CASCADE, SharedCounts, SharedVersion
from itsc.sql.opening import store_path
from itsc.tasks.audit_plans import standing_audit_plan
from itsc.tasks.context import Programme, digest_of, software
from itsc.tasks.count.cascade import cascade
from itsc.tasks.count.counts import VersionCounts, count
from itsc.tasks.figures import history_of
from itsc.tasks.files import file_word, write_output
from itsc.tasks.link.episodes import link
from itsc.tasks.link.versions import matching
from itsc.tasks.programme.reopening import reopen_programme

# The settings that steer a decision. The rest may hold free text, days or addresses.
SENT: dict[str, Any] = {
    **dict.fromkeys(("name", "language", "algorithm", "goal", "limits", "report"), True),
    "calibration": {
        *("include_children", "unmarked_tests_are_random", "thresholds_by", "subgroup_aim"),
        "audit_tests_per_month",
    },
    "xpert": {"trace", "specificity", "pool_size", "pool_sensitivity"},
}


def write_share(folder: Path, output: Path | None = None) -> Path:
    """To `output`, which may be a folder, or else among the programme's reports."""
    shared = shared_counts(folder)
    month = f"-{shared.month:%Y-%m}" if shared.month else ""
    # Regions often keep a template's name, and their files end up in one folder.
    mark = digest_of(shared.folder, shared.origin)[:6]
    name = f"counts-{file_word(shared.settings.name)}-{mark}{month}.json"
    output = output or folder / "reports" / name
    return write_output(output / name if output.is_dir() else output, shared.as_json())


def shared_counts(folder: Path) -> SharedCounts:
    """As of its last run. One that has not started shares its settings, for a first threshold."""
    settings = load_settings(folder)
    about: dict[str, Any] = {"software": software(), "folder": folder.resolve().name}
    if not store_path(folder).exists():
        versions = _unused(settings, [])
        return SharedCounts(**about, settings=_sent(settings, versions), versions=versions)
    with reopen_programme(folder, reading=True) as programme:
        counted = count(programme, link(programme))
        versions = [_version(programme, each) for each in counted]
        versions += _unused(settings, counted)
        [(first_file, revision)] = programme.store.rows("checkpoints.origin")
        return SharedCounts(
            **about,
            origin=first_file and digest_of(first_file),
            month=programme.as_of.replace(day=1),
            revision=revision,
            settings=_sent(settings, versions),
            cascade=_by_month(cascade(programme)),
            versions=versions,
        )


def _version(programme: Programme, counted: VersionCounts) -> SharedVersion:
    history, doubted = history_of(programme, counted), counted.plausibility
    deciding = [EVERYONE, programme.settings.calibration.thresholds_by or EVERYONE]
    deciding += [subgroup for subgroup, _ in history.in_force]
    cells = counted.current.cells.filter(pl.col("subgroup").is_in(deciding))
    # `itsc apply` takes a rare level too, and that may be a person's name in the wrong column.
    shown = {ALL, *cells.select("subgroup", "level").unique().rows()}
    shown |= {("site", site) for site in counted.site_thresholds}
    return SharedVersion(
        product=counted.of.product,
        version=counted.of.version,
        in_use=counted.of.in_use,
        thresholds=counted.counts.thresholds.tolist(),
        in_force=[each for each in history.in_force.items() if each[0] in shown],
        zero_threshold=counted.assumptions.zero_threshold,
        doubts=doubted.doubts * doubted.blocks,
        drifts=counted.drifts,
        previous=[each for each in history.previous.items() if each[0] in shown],
        followed=[group for group in history.followed if group in shown],
        audit=standing_audit_plan(programme, counted.of),
        cells=cells.sort(pl.all()),
        timeline=counted.timeline.with_columns(rif_known=0, rif_resistant=0),
    )


def _unused(settings: Settings, counted: list[VersionCounts]) -> list[SharedVersion]:
    """The declared versions that have read no X-ray."""
    read = [matching(settings.cad, each.of.product, each.of.version) for each in counted]
    unused = {
        (cad.product.casefold(), cad.version.casefold()): cad
        for cad in settings.cad
        if not any(cad in each for each in read)
    }
    return [
        SharedVersion(
            product=cad.product,
            version=cad.version,
            thresholds=(np.arange(GRID_STEPS + 1) * cad.scale / GRID_STEPS).tolist(),
            in_force=[(ALL, cad.threshold)],
        )
        for cad in unused.values()
    ]


def _sent(settings: Settings, versions: list[SharedVersion]) -> Settings:
    by = settings.calibration.thresholds_by
    cad = [
        {"product": each.product, "version": each.version, "scale": round(each.thresholds[-1])}
        | {"threshold": dict(each.in_force)[ALL]}
        for each in versions
    ]
    sent = settings.model_dump(include=SENT, exclude_unset=True)
    return Settings.model_validate(sent | {"cad": cad, "subgroups": [by] * bool(by)})


def _by_month(steps: pl.DataFrame) -> pl.DataFrame:
    counts = pl.col(MONTHLY_CASCADE.names()[1:])
    recorded = pl.when(counts.is_not_null().any()).then(counts.sum()).name.keep()
    return steps.group_by("month").agg(recorded).sort("month")
