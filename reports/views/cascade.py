"""The parts of a report that follow people from X-ray to treatment, and say where they are lost."""

from dataclasses import astuple
from math import floor

import polars as pl
import polars.selectors as cs

from itsc.reports.views.activity import programme_activity
from itsc.reports.views.blocks import Bars, Block, Bullets, Fold, Table, Text, table
from itsc.reports.views.disclosure import withhold_small
from itsc.reports.views.results import Results, VersionResults
from itsc.reports.views.standing import min_group
from itsc.schemas.recommendation import Interval
from itsc.schemas.settings import Settings
from itsc.schemas.tables import CASCADE_STEPS
from itsc.text import formats
from itsc.text.catalogue import say
from itsc.text.names import figure_and_range, level_name
from itsc.text.outcomes import largest_loss

BREAKDOWNS = {"age_and_sex": ("age_band", "sex"), "site": ("site",), "month": ("month",)}
# Each bar, and the one that it is a share of.
BARS = {
    "screened": None,
    "presumptive": "screened",
    "presumptive_sample_given": "presumptive",
    "presumptive_tested": "presumptive",
    "presumptive_confirmed": "presumptive_verified",
}


def summed(results: Results, *by: str) -> pl.DataFrame:
    return summed_steps(results.cascade, min_group(results), *by)


def summed_steps(cascade: pl.DataFrame, minimum: int, *by: str) -> pl.DataFrame:
    """The cascade for each of these, or for everyone, without the steps that are not recorded."""
    recorded = cascade.select(each for each in cascade if not each.has_nulls())
    counts = cs.integer().sum()
    if not by:
        return withhold_small(recorded.select(counts), minimum, ())
    totals = recorded.group_by(by).agg(counts).sort(by)
    if len(by) == 1:
        return withhold_small(totals, minimum, by, parts=by)
    # Other tables give the totals by age and by sex, so an age band is withheld for both sexes.
    band, sex = by
    known = totals.filter(pl.col(sex).is_in(["F", "M"]))
    smallest = (known if known.height else totals).group_by(band).agg(pl.min("screened"))
    hidden = withhold_small(smallest, minimum, [band], parts=[band]).drop("screened")
    totals = totals.join(hidden, on=band, how="left", maintain_order="left").with_columns(
        too_small=(pl.col("screened") < minimum), rounded=pl.any_horizontal("too_small", "rounded")
    )
    return totals.with_columns(
        pl.when(~pl.any_horizontal("too_small", "rounded")).then(cs.integer()).name.keep(),
        pl.col("rounded").fill_null(False),
    )


def step_bars(steps: dict[str, int]) -> Bars:
    rows = [
        (
            say(f"cascade.step.{name}"),
            formats.count(steps[name]),
            steps[name],
            say(f"cascade.share.{name}", share=steps[name] / steps[of]) if of and steps[of] else "",
        )
        for name, of in BARS.items()
        if name in steps
    ]
    return Bars(rows)


def overall(results: Results, settings: Settings) -> list[Block]:
    steps = summed(results).row(0, named=True)
    total = programme_activity(results.versions, settings).row(0, named=True)
    if steps["too_small"] or not steps["screened"]:
        return [Text(say("groups.too_small_alone", minimum=min_group(results)))]
    others = {name: steps[name] - steps[f"presumptive_{name}"] for name in ("tested", "confirmed")}
    lines = [say(f"cascade.presumptive.{settings.algorithm}"), say("cascade.others", **others)]
    if total["pooled"]:
        lines.append(say("pooling.in_all", **total))
    if total["unresolved"]:
        lines.append(say("pooling.retests_owed", count=total["unresolved"]))
    later = {"cascade.clinically_diagnosed": "clinically_diagnosed", "cascade.treated": "treated"}
    lines.append(say("cascade.confirmed", **steps))
    lines += [say(code, **steps) for code, name in later.items() if name in steps]
    applying = {"activity.nns": total["nns"], "activity.rifampicin": total["rif_known"]}
    lines += [say(code, **total) for code, applies in applying.items() if applies]
    if prices := settings.costs:
        lines.append(say("activity.cost", prices=prices, **total))
    return [step_bars(steps), Bullets(lines)]


def breakdown(results: Results, name: str) -> Table:
    by = BREAKDOWNS[name]
    rows = summed(results, *by)
    if name == "age_and_sex":
        names = [
            say("cascade.group", age=level_name(age), sex=level_name(sex))
            for age, sex in rows.select(by).rows()
        ]
        rows, by = rows.with_columns(group=pl.Series(names, dtype=pl.String)), ("group",)
    steps = [step for step in CASCADE_STEPS if step in rows]
    return table(say(f"cascade.by.{name}"), rows, [*by, *steps], min_group(results))


def in_full(results: Results, settings: Settings) -> list[Block]:
    folded = Fold(say("cascade.more"), [breakdown(results, name) for name in ("site", "month")])
    return [*overall(results, settings), breakdown(results, "age_and_sex"), folded]


def losses(version: VersionResults, results: Results) -> list[Block]:
    if not (version.losses and version.in_use):
        return []
    shares: dict[str, Interval] = {"confirmed": version.losses.confirmed}
    shares |= version.losses.lost.items()
    if untreated := shares.get("not_treated"):
        ends = zip(astuple(shares.pop("confirmed")), astuple(untreated), strict=True)
        shares = {"treated": Interval(*(a if a is None else a - b for a, b in ends)), **shares}
    if shares["not_referred"].estimate is None:
        lengths = [round(100 * (each.high or 0)) for each in shares.values()]
        figures = [figure_and_range(each, formats.share) for each in shares.values()]
    else:
        lengths = _adding_up([each.estimate or 0 for each in shares.values()])
        # Only sensitivity has limits. The other shares are observed parts of what it leaves.
        limits = figure_and_range(shares["not_referred"], formats.share)[1]
        figures = [
            (formats.percent(points / 100), limits * (name == "not_referred"))
            for name, points in zip(shares, lengths, strict=True)
        ]
    rows = [
        (say(f"outcomes.loss.{name}"), figure, length, detail)
        for name, (figure, detail), length in zip(shares, figures, lengths, strict=True)
    ]
    return [
        Text(say("outcomes.of_all_with_tb", largest=largest_loss(version.losses))),
        Bars(rows),
        Text(say("outcomes.losses_assume"), "aside"),
    ]


def _adding_up(shares: list[float]) -> list[int]:
    """Whole points that add up to 100: those with the largest remainders are rounded up."""
    points = [floor(100 * share) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda n: points[n] - 100 * shares[n])
    return [each + (n in by_remainder[: 100 - sum(points)]) for n, each in enumerate(points)]
