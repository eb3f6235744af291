"""Why a programme's counts cannot be believed, and what would mend them."""

from itsc.schemas.doubts import Cause, Doubt
from itsc.text.catalogue import Entry
from itsc.text.formats import fill, listed
from itsc.text.language import N_
from itsc.text.names import level_name

_CAUSES: dict[Cause, str] = {
    "store_rebuilt": N_(
        "The store was started afresh beside the reports of an earlier one. Files that had left "
        "the inbox, and every change of threshold, may be missing from it."
    ),
    "unknown_wording": N_(
        "{part:count} results are in a wording that itsc does not know, and they may be positives."
    ),
    "lab_as_site": N_(
        "Few of the {whole:count} people referred have a result ({part:count}), as most results "
        "name another site than their X-ray does. That is often the laboratory's name."
    ),
    "ids_reused": N_(
        "Many IDs seem to be shared by different people, so results go to the wrong X-ray."
    ),
    "unlinked": N_(
        "Few of the {whole:count} people referred have a result ({part:count}), though many "
        "results were loaded that match no X-ray."
    ),
    "unread_scores": N_("The scores of {part:count} of {whole:count} people could not be read."),
    "flagged_only": N_(
        "The files hold almost nobody who was not sent for a test, so there is no telling how many "
        "people with TB the threshold misses."
    ),
    "tested_only": N_(
        "Of {whole:count} people below the threshold, {part:count} were tested or picked for a "
        "test. The files seem to hold only those, as a laboratory register does."
    ),
    "low_scores_missing": N_(
        "The study's scores thin out suddenly below some point, as when only the people who were "
        "tested are listed."
    ),
    "positives_only": N_(
        "Of {whole:count} results, {part:count} are positive. The negative ones seem to be missing."
    ),
    "pools": N_(
        "{part:count} people below the threshold have a positive result and then a negative one, "
        "in a pattern that chance does not explain. A pool's result may be listed for each member."
    ),
    "clinical_diagnoses": N_(
        "Of {whole:count} positive results, {part:count} follow a negative one or lack the usual "
        "cartridge number. They may be clinical diagnoses, which the X-ray itself influences."
    ),
    "results_ignore_scores": N_(
        "TB is found about as often at low scores as at high ones, which no working CAD gives."
    ),
    "no_symptoms": N_(
        "The settings say that symptoms lead to a test, but no file records anybody's symptoms."
    ),
}
_EVERYONE = N_("Put an export of every X-ray in the inbox, whether or not the person was tested.")
_REPLACE = N_(
    'Take the faulty files out with "itsc withdraw", and put corrected ones in the inbox.'
)
_SAVE_AGAIN = N_("Save the corrected files under the same names.")
_REMEDIES: dict[Cause, tuple[str, ...]] = {
    "store_rebuilt": (
        N_('Bring the store back from a backup, with "itsc restore".'),
        N_(
            'With no backup, put every export back in the inbox and repeat each "itsc apply". Then '
            "move the reports folder elsewhere, and run again."
        ),
    ),
    "unknown_wording": (
        N_(
            '"itsc lists" shows the wordings. Say what each means under [xpert.wording] in '
            "programme.toml, or correct the rows."
        ),
    ),
    "lab_as_site": (
        N_(
            'If IDs are unique across sites, write key = ["person_id"] under [linkage] in '
            "programme.toml. Otherwise give each result its screening site."
        ),
    ),
    "ids_reused": (
        N_(
            "Make each ID unique in both the screenings and the results, for example by putting "
            "the month or the site in front."
        ),
        _REPLACE,
    ),
    "unlinked": (
        N_(
            '"itsc lists" says why each result did not link. Write IDs and dates alike in both '
            'files, or accept the near matches with "itsc correct".'
        ),
    ),
    "unread_scores": (N_('"itsc lists" shows the rows. Give each a score that is a number.'),),
    "flagged_only": (_EVERYONE,),
    "tested_only": (
        _EVERYONE,
        N_(
            "If everyone screened then was meant to be tested, add a [[study]] table with its "
            "dates to programme.toml."
        ),
    ),
    "low_scores_missing": (_EVERYONE,),
    "positives_only": (
        N_(
            "Load the negative results too. If they are never recorded, write positives_only = "
            "true under [xpert] in programme.toml."
        ),
    ),
    "pools": (
        N_('Add a column called "pool", with the ID of the pool on each such row.'),
        _SAVE_AGAIN,
    ),
    "clinical_diagnoses": (N_("List only the results of Xpert or culture."), _SAVE_AGAIN),
    "results_ignore_scores": (
        N_(
            "Check that the right columns are read as the score and the result, and that an ID "
            "means the same person in every file."
        ),
    ),
    "no_symptoms": (
        N_(
            'Add a yes-or-no column called "symptoms" to the screenings, or name yours under '
            '[sources]. If the score alone decides, write algorithm = "cad" in programme.toml.'
        ),
    ),
}


def cause(doubt: Doubt) -> str:
    """What was seen, and where."""
    where = {
        (True, True): N_("This is in {first:long_month}, at {sites}."),
        (True, False): N_("This is in {first:long_month}."),
        (False, True): N_("This is between {first:long_month} and {last:long_month}, at {sites}."),
        (False, False): N_("This is between {first:long_month} and {last:long_month}."),
    }[doubt.first == doubt.last, bool(doubt.sites)]
    figures = vars(doubt) | {"sites": listed(list(map(level_name, doubt.sites)), most=3)}
    sentences = [_CAUSES[doubt.cause], *[where] * (doubt.cause != "store_rebuilt")]
    return " ".join(fill(sentence, **figures) for sentence in sentences)


def remedies(doubts: list[Doubt] | tuple[Doubt, ...]) -> list[str]:
    return [*dict.fromkeys(fill(step) for doubt in doubts for step in _REMEDIES[doubt.cause])]


def explanation(doubts: list[Doubt]) -> str:
    return " ".join([*map(cause, doubts), *remedies(doubts)])


def _excluded(version: str, doubt: Doubt) -> str:
    opening = N_("Some data for {version} cannot be believed, and is excluded until it is mended.")
    return f"{fill(opening, version=version)} {cause(doubt)}"


def _left_out(version: str, doubt: Doubt) -> str:
    return " ".join([_excluded(version, doubt), *remedies([doubt])])


def _title(version: str, blocks: bool) -> str:
    if blocks:
        return fill(N_("{version}: no advice until the data is fixed"), version=version)
    return fill(N_("{version}: some data cannot be believed"), version=version)


def _body(version: str, doubt: Doubt, blocks: bool) -> str:
    return explanation([doubt]) if blocks else _left_out(version, doubt)


WORDING: dict[str, Entry] = {
    "excluded": _excluded,
    "refusal": explanation,
    "alert.title": _title,
    "alert.body": _body,
}
