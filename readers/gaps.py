"""What a table lacks to be read, and which of its unread columns look as if they should be."""

from itsc.readers import headers, lookalikes
from itsc.readers.finder import OF_CARE, ColumnFinder
from itsc.schemas.faults import Fault
from itsc.schemas.settings import Settings
from itsc.schemas.vocabulary import name_key


def doubts_about(
    finder: ColumnFinder, settings: Settings, *, is_scored: bool, is_register: bool
) -> dict[int, Fault]:
    table, doubts = finder.table, {}
    needs_symptoms = settings.algorithm != "cad" and (is_scored or is_register)
    needs_symptoms &= not finder.has("symptoms") and not finder.is_declined("symptoms")
    may_be_scored = not is_scored and not finder.is_declined("score")
    # A laboratory's list has numbers of its own.
    dated_by = finder.columns.get("tested_on")
    is_lab_list = dated_by is not None and name_key(table.header[dated_by]) != "date"
    is_lab_list &= not is_register and not finder.has("screened_on")
    for index in finder.free:
        header = table.header[index]
        if name_key(header) in ("hiv", "priortb"):
            continue
        if needs_symptoms and headers.says_symptom(header):
            doubts[index] = Fault.UNREAD_SYMPTOMS
        elif not finder.is_declined("result") and (
            lookalikes.holds_results(table, index)
            or (not finder.has("result") and headers.says_confirmed(header) and table.sample(index))
        ):
            doubts[index] = Fault.UNREAD_RESULTS
        elif is_lab_list and not headers.says_score(header):
            continue
        elif may_be_scored and lookalikes.holds_scores(table, index):
            doubts[index] = Fault.UNREAD_SCORES
    return doubts


def missing_from(finder: ColumnFinder, doubts: dict[int, Fault], *, is_register: bool) -> list[str]:
    """What a table lacks to be screenings, results, a register or a list of pools' members."""
    table, source, needed = finder.table, finder.source, ["person_id"]
    unread = [table.header[i] for i, doubt in doubts.items() if doubt is Fault.UNREAD_SCORES]
    if finder.is_declined("score"):
        is_scored = False
    elif is_register:
        # A CAD export whose score has another name must not pass for a register.
        is_scored = "score" in source.columns or any(map(headers.says_score, unread))
        is_scored |= bool(unread) and not finder.has(*OF_CARE)
        is_scored |= bool(finder.known("version") or finder.known("product"))
    else:
        is_scored = finder.has("score") or (
            finder.has("screened_on") and (bool(unread) or not finder.has("tested_on", "pool"))
        )
        # A laboratory's list may repeat the score, which the CAD export then supplies.
        is_scored |= not finder.has("result") and any(map(headers.says_score, unread))
    needed += ["screened_on", "score"] * is_scored
    if finder.has("result"):
        needed += [] if is_register or finder.has("score", "screened_on") else ["tested_on"]
    elif not finder.is_declined("result"):
        # A date with nothing to date means that its result has another name.
        has_unread = Fault.UNREAD_RESULTS in doubts.values()
        is_lab_list = has_unread and not is_scored and not finder.has(*OF_CARE, "screened_on")
        if is_lab_list or (finder.has("tested_on") and not finder.has("pool")):
            needed += ["result"] if is_scored else ["tested_on", "result"]
    if len(needed) == 1 and not is_register and not finder.has("result", "pool"):
        needed += ["screened_on", "score", "tested_on", "result"]
    return [name for name in needed if not finder.has(name)]
