"""What is said of a study file, and of data that a method cannot use."""

from itsc.schemas.messages import Message
from itsc.text.catalogue import Entry, say
from itsc.text.formats import fill
from itsc.text.language import N_, Plural


def _no_column(place: str | Message, missing: list[str], found: Message) -> str:
    return fill(
        N_("{place} has no column {names:or}. {found}"),
        place=say(place) if isinstance(place, Message) else place,
        names=[f'"{name}"' for name in missing],
        found=say(found),
    )


def _problem(
    cause: Message,
    rows: int,
    read: int,
    lines: list[int],
    sheet: str | None,
    column: str | None,
    set_aside: bool,
) -> str:
    named = N_("line {lines:commas}") if rows == len(lines) else N_("line {lines:commas} and more")
    places = {N_('sheet "{sheet}"'): sheet, named: True, N_('column "{column}"'): column}
    where = [
        fill(place, sheet=sheet, lines=map(str, lines), column=column)
        for place, applies in places.items()
        if applies
    ]
    sentence = N_("{rows:count} of {read:count} rows set aside ({where:commas}): {cause}")
    if not set_aside:
        sentence = N_(
            "{rows:count} of {read:count} rows kept without a value ({where:commas}): {cause}"
        )
    return fill(sentence, rows=rows, read=read, where=where, cause=say(cause))


WORDING: dict[str, Entry] = {
    "frame": N_("the data"),
    "in_sheet": N_('{file}, sheet "{sheet}",'),
    "absent": N_("{path} does not exist."),
    "not_a_file": N_("{path} is not a file."),
    "not_data": N_("The data must be a file's path, or a Polars or pandas DataFrame."),
    "scales_miscounted": N_("Give the scale once, or once for each score column."),
    "set_scale": N_("Set it with --scale."),
    "no_column": _no_column,
    "reserved_name": N_('"{name}" stands for everyone. Give that column another name.'),
    "sheet_within": N_(
        'every row of sheet "{part}" is also in sheet "{whole}", so people would be counted '
        "twice. Save the sheet to analyse as a file of its own."
    ),
    "counts": N_(
        'column "{column}" shows this to be a table of counts or score bands. Give a row for each '
        "person, with their score and their result."
    ),
    "no_rows": N_("there are no rows under the header."),
    "no_usable_row": N_("no row can be used. Line {line}: {cause}"),
    "no_usable_cell": N_('no row can be used. Line {line}, column "{column}": {cause}'),
    # Notes.
    "problem": _problem,
    "assumed_prevalence": N_(
        "Predictive values, NNT and tests saved assume {prevalence:target} have TB."
    ),
    "estimated": N_("Not everyone has a result, so the cases among the untested are estimates."),
    "pooled": Plural(
        "{pooled:count} people were tested in {count:count} pool, taken to detect "
        "{sensitivity:target} of the TB that single tests would.",
        "{pooled:count} people were tested in {count:count} pools, taken to detect "
        "{sensitivity:target} of the TB that single tests would.",
    ),
    "unfinished_pools": Plural(
        "{count:count} pool has members with no result, and nobody with TB. If it was positive, "
        "its case is missing from these figures: add the retests.",
        "{count:count} pools have members with no result, and nobody with TB. If they were "
        "positive, their cases are missing from these figures: add the retests.",
    ),
    "from_programme": N_(
        "From the programme's {version} data. For rows set aside, see itsc status."
    ),
    "as_decided": N_(
        "People and results count as they do for the decision, with its allowance for Xpert's "
        "false positives."
    ),
    "score_alone": N_("These figures are for referral on the score alone, and leave out symptoms."),
    "untested_left_out": N_(
        "{untested:count} of {screened:count} people have no result, and are left out."
    ),
    # Refusals.
    "refused": "{causes:lines}",
    "needs_columns": N_("Give a programme's folder, or a file with its score and result columns."),
    "version_of_a_file": N_(
        "A product or version picks from a programme's folder, not from a file."
    ),
    "programme_knows": N_("A programme knows its own {name}. Give one only with a file."),
    "programme_subgroups": N_("This programme's subgroups are: {subgroups:commas}."),
    "between_steps": N_("A programme is counted in steps of {step:setting}."),
    "pool_too_large": N_(
        "One pool has {people:count} people, and the most is {limit:count}. Give each pool a name "
        "of its own, such as its date and number."
    ),
    "no_cases": N_("Nobody in these data has confirmed TB. Check the result column."),
    "only_cases": N_("Everyone with a result has TB. People without TB are needed too."),
    "needs_low_scores": N_(
        "The low scores have no random results, so the cases among them are unknown, and this "
        "method needs them. If there was an audit, name its referral column and the threshold in "
        "force. Otherwise test a random sample below the threshold: see itsc plan audit."
    ),
    "needs_every_result": N_(
        "{method} needs a result for everyone screened, at every score, but {untested:count} of "
        "{screened:count} have none. Leave rows out only if their results were lost by chance, "
        "whatever the score. For partly tested data, use itsc analyse."
    ),
    "needs_exact_counts": N_(
        "{method} needs a result for everyone screened, at every score, but these data give only "
        "an estimate. Leave rows out only if their results were lost by chance, whatever the "
        "score. For partly tested data, use itsc analyse."
    ),
    "comparing": N_("A fair comparison"),
    "picking": N_("Picking a threshold from a study"),
    "too_few_tested_to_rehearse": N_(
        "{untested:count} of {screened:count} people have no result. A rehearsal is judged "
        "against the truth, so it needs a cohort in which everyone was tested. For routine data, "
        "use `itsc analyse`."
    ),
    "too_few_cases_to_rehearse": N_(
        "A rehearsal needs at least {cases} people with TB, and some without."
    ),
    "everyone_screened": N_(
        "This takes the file to hold everyone who was screened, or a sample not chosen by score."
    ),
    "positives_only": N_(
        "Of {verified:count} results, {confirmed:count} are positive, and the other people have "
        "none. A blank means not tested, so write in the negative results."
    ),
    "register_to_rehearse": N_(
        "People with low scores seem to be missing from the file, as from a register of those "
        "tested. A rehearsal needs everyone who was screened."
    ),
}
