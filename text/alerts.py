"""Each alert's title and body, but for a change of threshold, which is in changes.py."""

from datetime import date

from itsc.schemas.expectations import Check, FailedCheck
from itsc.schemas.messages import Message
from itsc.schemas.recommendation import Drift
from itsc.text.catalogue import Entry, say
from itsc.text.caveats import describe_drift
from itsc.text.formats import fill, listed
from itsc.text.language import N_

MOST_SITES_LISTED, MOST_FAILURES_LISTED = 50, 20
_FAILURE = N_("{error}\n\nThis alert is not repeated while runs keep failing in the same way.")


def _new_version(
    version: str, since: date, assumed_threshold: float | None, match: Message | None
) -> str:
    opening = N_(
        "{version} has read X-rays since {since}. Its scores cannot be pooled with another "
        "version's, so its calibration starts afresh."
    )
    undeclared = N_(
        "programme.toml does not list it, so its threshold is taken to be {threshold:exact}. Add "
        "a [[cad]] table with the one that the devices use."
    )
    sentences = [fill(opening, version=version, since=since)]
    if assumed_threshold is not None:
        sentences.append(fill(undeclared, threshold=assumed_threshold))
    return " ".join([*sentences, say(match)] if match else sentences)


def _drift(drift: Drift) -> str:
    remedy = N_(
        "In programme.toml, declare a new version under [[cad]]; for any other cause, write "
        "drift_explained = [{since}] under [calibration]."
    )
    return f"{describe_drift(drift)} {fill(remedy, since=drift.since)}"


def _capacity(version: str, needed: float, limit: int, shared: bool) -> str:
    sentence = N_(
        "{version}: about {needed:about} tests a month are needed, and the limit is {limit:count}"
    )
    if shared:
        sentence = N_(
            "{version}: about {needed:about} tests a month are needed, and the limit is "
            "{limit:count} "
            "for all versions"
        )
    return fill(sentence, version=version, needed=needed, limit=limit)


def _silent_title(sites: list[tuple[str, date]]) -> str:
    names = listed([site for site, _ in sites], most=2)
    return fill(N_("No recent screenings from {sites}"), sites=names)


def _silent_body(sites: list[tuple[str, date]]) -> str:
    line = N_("- {site}: none since {since}")
    lines = [fill(line, site=site, since=since) for site, since in sites[:MOST_SITES_LISTED]]
    if len(sites) > len(lines):
        lines.append(fill(N_("- and {count:count} more"), count=len(sites) - len(lines)))
    sentence = N_(
        "Other sites have sent screenings since these last did:\n"
        "{lines:lines}\n\n"
        "If the work has gone on, put the missing exports in the inbox. `itsc status` shows any "
        "file that was refused."
    )
    return fill(sentence, lines=lines)


def _check_title(check: Check, failures: list[FailedCheck]) -> str:
    sites = listed(list(dict.fromkeys(each.site for each in failures)), most=2)
    return fill(N_("The {check} check failed at {sites}"), check=check, sites=sites)


def _check_body(check: Check, failures: list[FailedCheck]) -> str:
    lines = [
        fill(
            N_("- {site}, {month:long_month}: {found} (expected {expected})"),
            site=each.site,
            month=each.month,
            found=say("checks.value", check=check, value=each.value),
            expected=say(each.expected),
        )
        for each in failures[:MOST_FAILURES_LISTED]
    ]
    if len(failures) > len(lines):
        more = N_("- and {count:count} more, in the workbook")
        lines.append(fill(more, count=len(failures) - len(lines)))
    label, remedy = (say(code, check=check) for code in ("checks.label", "checks.remedy"))
    return fill(N_("{label}:\n{lines:lines}\n\n{remedy}"), label=label, lines=lines, remedy=remedy)


WORDING: dict[str, Entry] = {
    "file": N_("{title}\n\n{body}\n\nKey: {key}\n"),
    "report.title": N_("report of {as_of}"),
    "report.body": N_("{headline}\n\nThe brief is reports/{brief}, attached if possible."),
    "test.title": N_("test alert"),
    "test.body": N_("Alerts reach this address. Nothing needs doing."),
    "new_version.title": N_("New CAD version: {version}"),
    "new_version.body": _new_version,
    "too_few_pairs": N_("X-rays read by both it and {old} would give a provisional threshold."),
    "matching_threshold": N_(
        "On {pairs:count} X-rays read by both, a provisional threshold of {threshold:exact} "
        "matches {old} at {old_threshold:exact}."
    ),
    "score_drift.title": N_("{version}: scores have shifted since {since:long_month}"),
    "score_drift.body": _drift,
    "capacity.title": _capacity,
    "capacity.body": N_(
        "With audits and clinical referrals, about {needed:about} tests a month are needed. "
        "{reason}"
    ),
    "stock_out.title": N_("{version}: far fewer tests than usual, as in a stock-out"),
    "stock_out.body": N_("{note} In programme.toml, those dates go under [[exclude]]."),
    "other_threshold.title": N_("{version}: the threshold in use is not the one recorded"),
    "other_threshold.body": "{note}",
    "no_screenings.title": N_("No screenings since {since}"),
    "no_screenings.body": N_(
        "No file holds screenings dated after {since}, so the figures are out of date. If the "
        "work has gone on, put the missing exports in the inbox. `itsc status` shows any file "
        "that was refused."
    ),
    "no_results.title": N_("No test results since {since}"),
    "no_results.body": N_(
        "No file holds test results dated after {since}, so the figures are out of date. If the "
        "work has gone on, put the missing exports in the inbox. `itsc status` shows any file "
        "that was refused."
    ),
    "silent_sites.title": _silent_title,
    "silent_sites.body": _silent_body,
    "file_refused.title": N_("A file in the inbox was refused"),
    "file_refused.body": N_(
        "None of its rows were loaded. `itsc status` gives its name, the reason and the remedy."
    ),
    "rows_set_aside.title": N_("Most rows of a file in the inbox could not be used"),
    "rows_set_aside.body": N_(
        "Of its {read:count} rows, {set_aside:count} were set aside. `itsc status` gives its name "
        "and the reasons, and `itsc lists` the rows."
    ),
    "check_failed.title": _check_title,
    "check_failed.body": _check_body,
    "step_failed.title": N_("The run failed at its {step} step"),
    "step_failed.body": _FAILURE,
    "settings_failed.title": N_("The run failed because of its settings"),
    "settings_failed.body": _FAILURE,
    "store_failed.title": N_("The run failed because of its store"),
    "store_failed.body": _FAILURE,
}
