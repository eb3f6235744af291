"""What can be wrong with programme.toml, or with a scale or threshold given elsewhere."""

from itsc.schemas.messages import Message
from itsc.text.catalogue import Entry, say
from itsc.text.formats import fill
from itsc.text.language import N_


def _wrong(path: str, faults: list[tuple[list[int | str], Message]]) -> str:
    def line(place: list[int | str], cause: Message) -> str:
        keys = [fill(N_("no. {n}"), n=k + 1) if isinstance(k, int) else k for k in place]
        sentence = N_("{path}, {setting}: {cause}") if keys else N_("{path}: {cause}")
        return fill(sentence, path=path, setting=" ".join(keys), cause=say(cause))

    return "\n".join(line(*fault) for fault in faults)


# By how pydantic's name for the fault begins.
_WRONG_VALUES = {
    "int_": N_("write a whole number."),
    "float_": N_("write a number, with a point for decimals."),
    "finite_": N_("write a number, with a point for decimals."),
    "bool_": N_("write true or false, with no quotes."),
    "date_": N_("write a date like 2026-03-14."),
    "string_": N_('write some text, in "straight quotes".'),
    "literal_": N_("write one of: {rule}."),
    "greater_than_equal": N_("write at least {rule}."),
    "greater_than": N_("write more than {rule}."),
    "less_than_equal": N_("write at most {rule}."),
    "less_than": N_("write less than {rule}."),
    "too_short": N_("give at least one."),
    "model_": N_("write this as a heading in square brackets, with its settings under it."),
}


def _wrong_value(kind: str, cause: str, rule: str) -> str:
    sentence = next((s for start, s in _WRONG_VALUES.items() if kind.startswith(start)), None)
    return fill(sentence, rule=rule.replace("' or '", "', '")) if sentence else cause


WORDING: dict[str, Entry] = {
    "absent": N_("{path} does not exist. Start one with: itsc init {folder:typed}"),
    "unreadable": N_("{path} cannot be read: {cause}."),
    "not_utf8": N_("{path} is not UTF-8 text. Save it again as UTF-8."),
    "not_toml": N_(
        '{path}: {cause}. Put text in "straight quotes", and write decimals with a point.'
    ),
    "wrong": _wrong,
    "no_such_scale": N_("The scale is 100 or 1."),
    "off_the_scale": N_("A threshold of {threshold:setting} is off the scale of 0 to {scale}."),
    "on_another_scale": N_(
        "A threshold of {threshold:setting} does not suit a scale of 100. Set the scale to 1, or "
        "the threshold to {meant:setting}."
    ),
    # These follow the name of a setting.
    "needed": N_("this setting is needed."),
    "wrong_value": _wrong_value,
    "not_a_list": N_("write a list, in square brackets."),
    "double_brackets": N_("write the heading with double brackets, as [[{heading}]]."),
    "misspelt_key": N_('"{key}" is not a setting. Did you mean "{near:commas}"?'),
    "unknown_key": N_('"{key}" is not a setting. Known keys: {known:commas}.'),
    "share_as_fraction": N_("write a share as a fraction: {meant:setting}, not {given:setting}."),
    "not_a_share": N_("a share lies between 0 and 1."),
    "not_one_goal": N_("state exactly one of: {kinds:commas}."),
    "no_floor": N_(
        "this goal or cap on tests could raise the threshold without limit. Under [limits], state "
        "the lowest sensitivity you accept: min_sensitivity = 0.85."
    ),
    "runs_backward": N_('"to" comes before "from".'),
    "version_twice": N_(
        "{product} {version} has two [[cad]] tables. Repeat one only for other sites, on the same "
        "scale; record a new threshold with `itsc apply`."
    ),
    "key_lacks_id": N_('key is ["person_id", "site"] or ["person_id"].'),
    "age_as_subgroup": N_('in subgroups, write "age_band" for "age".'),
    "not_a_subgroup": N_('take "{name}" out of subgroups.'),
    "subgroup_twice": N_('take one "{name}" out of subgroups.'),
    "thresholds_by": N_("[calibration] thresholds_by must name one of the subgroups."),
    "age_bands": N_("age_bands lists the ages at which a band starts, as in [15, 25, 60]."),
    "not_cron": N_(
        'write minute, hour, day, month and weekday, as in "0 6 * * *" for 06:00 daily, or "off". '
        'Use numbers, lists and ranges, with "*" for the day or the weekday, and "L" for a '
        "month's last day."
    ),
    "not_a_zone": N_('name a time zone by region and city, as in "Asia/Dhaka".'),
    "min_above_max": N_("min is above max."),
    "not_an_encoding": N_('name an encoding such as "utf-8", "cp1252" or "cp1251".'),
    "two_readings": N_('"{text}" is empty, or is listed under two readings.'),
    "misspelt_column": N_(
        'under [sources], "{name}" is not one of itsc\'s columns. Did you mean '
        '"{near:commas}"? Put itsc\'s name first, as in person_id = "Client no."'
    ),
    "unknown_column": N_(
        'under [sources], "{name}" is not one of itsc\'s columns. Known: {known:commas}. Put '
        'itsc\'s name first, as in person_id = "Client no."'
    ),
    "one_column_only": N_(
        "under [sources], {name} takes one column. Only {several:commas} take a list."
    ),
    "id_endings": N_('list the last one or two digits of the IDs to pick, as in ["0", "25", "75"]'),
}
