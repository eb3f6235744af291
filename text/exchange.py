"""Downloads, and counts for DHIS2. No sentence has a gap for an address or a token."""

from datetime import date

from itsc.schemas.dhis2 import LOCKED, NO_COMBO, NO_ELEMENT, NO_UNIT, Rejection
from itsc.text.catalogue import Entry
from itsc.text.formats import fill, listed, month
from itsc.text.language import N_, Plural

MOST_UNMAPPED = 30
_TITLES = {
    "download": N_("The download of {name:name} failed"),
    "unsent": N_("Counts could not be sent to DHIS2"),
    "rejected": N_("DHIS2 rejected some counts"),
    "unmapped": N_("Some people are missing from the counts for DHIS2"),
    "in_doubt": N_("Counts are held back from DHIS2"),
}
_CAUSES = {
    NO_ELEMENT: N_("It has no such data element: {elements:and}."),
    NO_UNIT: N_("It has no such organisation unit: {units:and}."),
    NO_COMBO: N_("It has no such category option combination: {combos:and}."),
    "E7617": N_("The token's user may not enter data for {units:and}."),
    "E7641": N_("The data set does not take such a late month yet."),
    **dict.fromkeys(LOCKED, N_("The month is locked or approved. Ask for it to be opened.")),
}
_OTHER_CAUSE = N_("This concerns {units:and}. `itsc send-dhis2` shows what the server says.")


def _title(topic: str, name: str) -> str:
    return fill(_TITLES[topic], name=name)


def _rejected(kinds: list[Rejection]) -> str:
    line = Plural(
        "- {count:count} value for {months:and}: {cause}",
        "- {count:count} values for {months:and}: {cause}",
    )
    lines = []
    for kind in kinds:
        cause = fill(_CAUSES.get(kind.error, _OTHER_CAUSE), **vars(kind))
        months = [month(f"{period[:4]}-{period[4:]}-01") for period in kind.periods]
        cause += f" ({kind.error})" * bool(kind.error)
        lines.append(fill(line, count=kind.count, months=months, cause=cause))
    sentence = N_(
        "DHIS2 rejected these:\n{lines:lines}\n"
        "Correct [dhis2] in programme.toml, or ask its administrator. They will be tried again."
    )
    return fill(sentence, lines=lines)


def _unmapped(sites: list[tuple[str, int]], groups: list[tuple[str, int]]) -> str:
    def named(levels: list[tuple[str, int]]) -> str:
        each = N_('"{name:name}" ({count:count} screened)')
        return listed([fill(each, name=name, count=n) for name, n in levels], MOST_UNMAPPED)

    of_sites = N_("Left out, as [dhis2.org_units] does not list the site: {names}.")
    of_groups = N_("Left out, as [dhis2.combos] does not list the sex and age band: {names}.")
    remedy = N_('Give each its identifier in programme.toml, or "" to leave it out on purpose.')
    lacking = ((of_sites, sites), (of_groups, groups))
    lines = [fill(sentence, names=named(levels)) for sentence, levels in lacking if levels]
    return "\n".join([*lines, fill(remedy)])


def _held(months: list[date]) -> str:
    sentence = N_(
        "Counts for {months:and} are not sent to DHIS2 where the data cannot be believed. "
        "`itsc status` gives the cause. They will go once it is fixed."
    )
    return fill(sentence, months=list(map(month, months)))


def _exported(months: list[date]) -> str:
    sentence = N_(
        "Some data for {months:and} cannot be believed. Fix it before you import these counts: "
        "`itsc status` gives the cause."
    )
    return fill(sentence, months=list(map(month, months)))


WORDING: dict[str, Entry] = {
    # These follow the name of a setting.
    "not_a_url": N_("write a whole address, starting with https://."),
    "password_in_url": N_("take the password out of the address, and use username and token_env."),
    "not_a_variable": N_(
        'give the name of an environment variable, as in token_env = "KOBO_TOKEN", and put the '
        "token in that variable."
    ),
    "plain_http": N_("a token is never sent over plain http. Use an https:// address."),
    "needs": N_("{given} also needs {needed:and}."),
    "not_a_count": N_('"{name}" is not a count of the cascade. Known: {known:commas}.'),
    "not_a_file_name": N_(
        'the download "{name}" needs a plain file name to be saved under, as in pattern = '
        '"register.csv".'
    ),
    "file_twice": N_("two downloads would be saved as {file}. Give each its own pattern."),
    "mapped_twice": N_('Under [dhis2], "{name}" is mapped twice, with different identifiers.'),
    # Why a request failed.
    "variable_unset": N_("The environment variable {variable} is not set."),
    "not_a_token": N_("{variable} holds characters that no token has. Copy the token again."),
    "token_refused": N_(
        "The server refused the token in {variable} (HTTP {status}). It may have expired, or lack "
        "permission. Make a new one, and put it in that variable."
    ),
    "token_wanted": N_(
        "The server wants a token (HTTP {status}). Name the variable that holds it with token_env."
    ),
    "unreachable": N_("The server could not be reached. Check the connection and the address."),
    "bad_certificate": N_(
        "The server's certificate is not trusted. Check this computer's clock, or set "
        "SSL_CERT_FILE to your organisation's certificate."
    ),
    "not_asked": N_("The request could not be made ({kind}). Check the address and any proxy."),
    "redirected": N_(
        "The server redirected the request to where it cannot safely follow. Check the token, and "
        "give the final address in programme.toml."
    ),
    "too_slow": N_("No whole answer came within {seconds:exact} s, which timeout sets."),
    "too_large": N_("The answer is over the limit of {megabytes:exact} MB."),
    "cut_off": N_("The answer was cut off."),
    "may_be_cut_off": N_(
        "The answer lacks the last rows of {file}, and the server gives no length to show that it "
        "is whole. If those rows were deleted, take that file out of the inbox and run again."
    ),
    "bad_status": N_("The server answered with HTTP {status}. If that lasts, check the address."),
    "web_page": N_("The answer is a web page, such as a login page. Check the address and token."),
    "json": N_("The answer is JSON, and may be an error. The address must give CSV or XLSX."),
    "not_a_table": N_("The answer is not a table, or not a whole one."),
    "no_rows": N_("The answer has no rows."),
    "unreadable": N_(
        "No row of the answer can be used, as when a form has changed. To see why, take {file} out "
        "of the inbox and run again."
    ),
    "no_summary": N_("The answer is not an import summary. Check the address and the token."),
    "data_set_refused": N_(
        "It has no such data set, or the token's user may not write to it ({error})."
    ),
    # What that led to.
    "alert.title": _title,
    "alert.body": "{trouble}",
    "not_downloaded": N_(
        "[sources.{name:name}] was not downloaded. {cause} What was loaded before still counts, "
        "and every run tries again."
    ),
    "not_sent": N_("Not all counts reached DHIS2. {cause} Every run tries again."),
    "rejected": _rejected,
    "unmapped": _unmapped,
    "held_in_doubt": _held,
    "exported_in_doubt": _exported,
    # Commands.
    "no_finished_month": N_("There are no values yet: only finished months are given."),
    "no_address": N_(
        "{path} has no url under [dhis2]. For a file: itsc export {folder:typed} dhis2"
    ),
    "looking_back": N_(
        "The last run was as of {as_of}, and DHIS2 has later counts. First: itsc run {folder:typed}"
    ),
    "accepted": Plural("DHIS2 took {count:count} value.", "DHIS2 took {count:count} values."),
    "checked": Plural(
        "Dry run: DHIS2 would take {count:count} value. Nothing was stored.",
        "Dry run: DHIS2 would take {count:count} values. Nothing was stored.",
    ),
    "nothing_due": N_("Nothing is due to DHIS2."),
    "server_says": N_("DHIS2 says: {reason:name}"),
}
