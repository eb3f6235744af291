"""What managers are told when calibration finds something."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import timedelta

import numpy as np
import polars as pl

from itsc.reports.views.headline import change_text
from itsc.schemas.alerts import Alert
from itsc.schemas.recommendation import Recommendation
from itsc.stats.counts import ALL, EVERYONE
from itsc.stats.decision.calibration import CalibrationRound
from itsc.stats.decision.new_version import matching_step
from itsc.stats.wording import about
from itsc.tasks.context import Run, digest_of
from itsc.tasks.count.counts import Counted, Version
from itsc.tasks.link.versions import matching

# Another product that starts within this time of the first is part of the launch, not news.
LAUNCH = timedelta(31)


def threshold_change(run: Run, counted: Counted, news: Sequence[Recommendation]) -> Alert:
    of = counted.of
    moves = [
        f"from {advice.current_threshold:g} to {advice.recommended_threshold:g}{_whom(advice)}"
        for advice in news
    ]
    title = (
        f"change the threshold {moves[0]}" if len(news) == 1 else f"change {len(news)} thresholds"
    )
    paragraphs = [
        *(change_text(advice, run.settings) for advice in news),
        "itsc changes nothing on the devices. Once the vendor has, record it from the programme's "
        "folder, with the day it took effect:",
        "\n".join(f"    {_apply_command(of, advice)}" for advice in news),
        "A request to send to the CAD vendor:",
        "\n".join(
            [
                f"    Subject: Threshold change for {run.settings.name}",
                f"    On our devices that run {of.name}, please change the threshold:",
                *(f"    - {move}" for move in moves),
                "    A score at or above the threshold should be flagged. Please tell us the day",
                "    on which the change takes effect at each site.",
            ]
        ),
    ]
    about_ = (of.product, of.version, digest_of(moves, of.history))
    return Alert("threshold_change", about_, f"{of.name}: {title}", "\n\n".join(paragraphs))


def circumstances(run: Run, counted: Counted, decided: CalibrationRound) -> Iterator[Alert]:
    """A new version, a drift in scores, or demand above capacity."""
    of = counted.of
    if arrival := _new_version(run, counted):
        yield arrival
    for drift in counted.drifts:
        if not drift.explained:
            title = f"{of.name}: scores have shifted since {drift.since:%B %Y}"
            yield Alert(
                "score_drift", (of.product, of.version, drift.since), title, drift.description
            )
    if decided.over_capacity is not None:
        limit = run.settings.limits.tests_per_month
        shared = sum(each.of.in_use for each in run.counted) > 1
        demand = f"about {about(decided.over_capacity)} tests a month are needed"
        yield Alert(
            "capacity",
            (of.product, of.version, limit, digest_of(counted.in_force), run.as_of.year),
            f"{of.name}: {demand}, and the limit is {limit:,}{' for all versions' * shared}",
            f"With audits and clinical referrals, {demand}. {decided.recommendations[0].reason}",
        )


def _new_version(run: Run, counted: Counted) -> Alert | None:
    """None for a version that the programme started with."""
    of, cads = counted.of, run.settings.cad

    def arrival(version: Version) -> tuple[object, ...]:
        declared = matching(cads, version.product, version.version)
        return version.first_day, cads.index(declared[0]) if declared else len(cads), version.name

    earlier = sorted(
        (c for c in run.counted if arrival(c.of) < arrival(of)), key=lambda c: arrival(c.of)
    )
    earlier = [
        c for c in earlier if c.of.product == of.product or of.first_day - c.of.first_day > LAUNCH
    ]
    declared = bool(matching(cads, of.product, of.version))
    if declared and not earlier:
        return None
    sentences = [
        f"{of.name} has read X-rays since {of.first_day}. Its scores cannot be pooled with another "
        "version's, so its calibration starts afresh."
    ]
    if not declared:
        sentences.append(
            f"programme.toml does not list it, so its threshold is taken to be "
            f"{counted.in_force[ALL]:g}. Add a [[cad]] table with the one that the devices use."
        )
    if earlier:
        sentences.append(_provisional(run, earlier[-1], counted))
    title = f"New CAD version: {of.name}"
    return Alert("new_version", (of.product, of.version), title, " ".join(sentences))


def _provisional(run: Run, old: Counted, new: Counted) -> str:
    pairs = run.store.frame("count.paired_reads", old=old.of.version_id, new=new.of.version_id)
    pairs = pairs.with_columns(
        pl.Series(f"{name}_step", np.searchsorted(c.of.grid, pairs[f"{name}_score"], "right") - 1)
        for name, c in (("old", old), ("new", new))
    )
    threshold = old.in_force[ALL]
    step = matching_step(pairs, int(np.searchsorted(old.counts.thresholds, threshold)))
    if step is None:
        return f"X-rays read by both it and {old.of.name} would give a provisional threshold."
    return (
        f"On {pairs['people'].sum():,} X-rays read by both, a provisional threshold of "
        f"{new.counts.thresholds[step]:g} matches {old.of.name} at {threshold:g}."
    )


def _whom(advice: Recommendation) -> str:
    return "" if advice.subgroup == EVERYONE else f" where {advice.subgroup} is {advice.level}"


def _apply_command(of: Version, advice: Recommendation) -> str:
    words = ["itsc", "apply", ".", "--threshold", f"{advice.recommended_threshold:g}"]
    words += ["--from", "YYYY-MM-DD", "--product", of.product, "--version", of.version]
    if advice.subgroup != EVERYONE:
        words += ["--group", f"{advice.subgroup}={advice.level}"]
    return shlex.join(words)
