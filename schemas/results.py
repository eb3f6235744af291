"""How laboratories word a result, in English, French, Portuguese, Spanish and Russian.

A wording is read only if every word of it is known, so nothing is negative by default.
"""

import re
from collections.abc import Mapping

from itsc.schemas.vocabulary import MISSING, fold, glossary, phrases

NO_SPUTUM, NOT_TESTED, TWO_RESULTS = "no_sputum", "not_tested", "two_results"
VALID = ("not_detected", "trace", "detected")  # from the least found to the most
OUTCOMES = ("detected", "trace", "not_detected", "failed", NO_SPUTUM)

_FOUND = (
    "detected, détecté, détectée, détectés, détectées, detectado, detectada, detectados,"
    "detectadas, detectável, обнаружен, обнаружена, обнаружено, обнаружены, выявлены"
)
_NEGATIONS = phrases("not, no, non, não, не, pas, sem, sin")
_READINGS = glossary(
    {
        "detected": f"{_FOUND}, positive, pos, +ve, positif, positivo, positiva, положительный,"
        "положительно, true, terdeteksi, isolated",
        "not_detected": ",".join(f"{no} {word}" for no in _NEGATIONS for word in phrases(_FOUND))
        + ", undetected, negative, neg, négatif, negativo, negativa, отрицательный, отрицательно,"
        "false, no growth, not isolated, tidak terdeteksi",
        "failed": "error, invalid, no result, failed, aborted, contaminated, erreur, non valide,"
        "invalide, pas de résultat, aucun résultat, erro, inválido, no válido, sem resultado,"
        "sin resultado, ошибка, недействительный, нет результата",
        NO_SPUTUM: ",".join(
            f"{unable} {verb} {sample}"
            for unable in ("could not", "cannot", "can't", "couldn't", "unable to", "not able to")
            for verb in ("give", "produce", "provide")
            for sample in ("", "sputum", "sample", "a sample")
        )
        + ", no sputum, no sputum produced, sputum not produced, unable to expectorate,"
        "could not expectorate, pas de crachat, pas de crachats, pas d'expectoration, sem escarro,"
        "sem expectoração, sin esputo, no expectora, нет мокроты",
        NOT_TESTED: "not done, not tested, not performed, not collected, no sample,"
        "pending, non fait, non réalisé, non testé, en attente, não realizado, não testado,"
        "pendente, no realizado, pendiente, не проводился, не проводилось",
    }
)
_CODES = {"1": "detected", "0": "not_detected"}


def _any_of(listed: str) -> re.Pattern[str]:
    longest_first = sorted(phrases(listed), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")


_ORGANISM = _any_of(
    "mtb, mtbc, mtb complex, m tb, tb, m tuberculosis, mycobacterium tuberculosis, xpert, culture,"
    "мбт, мтб, днк, truenat, ultra"
)
_LOAD = _any_of(
    "very, low, medium, high, très, bas, faible, moyen, élevé, haut, muito, baixo, médio, alto,"
    "muy, bajo, очень, низкий, средний, высокий, низкая, средняя, высокая"
)
_TRACE = _any_of("trace, traces, traço, traços, traza, trazas, следы, следовые количества")
_RIFAMPICIN = re.compile(r"\b(?:rif|риф|rr\b)")
_ABOUT_RESISTANCE = re.compile(r"\b(?:rif|риф|rr\b|resist|устоичив|резистент)")
_UNDECIDED = re.compile(r"indeterm|неопредел|не определ|unknown|invalid|not done|result")
_SENSITIVE = re.compile(r"sensi|suscep|чувствит|\bneg")
_RESISTANT = re.compile(r"resistant|resistente|detect|обнаруж|устоичив\b|\bpos")
# Truenat gives a count of bacilli, as in 3.4x10^2 CFU/ml.
_COUNT = re.compile(r"\d[\d x×*^e+]*cfu(?: ml)?")
_ANY_READING = _any_of(",".join(_READINGS))
_ASIDE = re.compile(
    rf"{_ABOUT_RESISTANCE.pattern}|\b(?:inh|isoniaz|flq|fluoroq|amk|kan|cap|eth|spc|probe|rpob|qc"
    r"|control|hiv|vih|smear|afb|lam|covid)"
)
_AGAIN = re.compile(r"\b(?:mtb|мбт|repeat|retest|rerun|then|second|2nd)\b")
_NONE: Mapping[str, str] = {}


def outcome_of(text: str, own: Mapping[str, str] = _NONE) -> str | None:
    """One of OUTCOMES, NOT_TESTED or TWO_RESULTS. None when the wording is not known.

    `own` has a programme's wordings, folded, which come before ours.
    """
    if (whole := fold(text)) in own:
        return own[whole]
    if whole in MISSING:
        return NOT_TESTED
    first, *later = [field for field in map(fold, re.split("[|;]", text)) if field] or [""]
    if not later and not any(c.isalpha() for c in whole):
        return _CODES.get(re.sub(r"[.,]0+$", "", whole))
    if re.fullmatch(r"mtb \(rif (sensitive|resistant|indeterminate)\)", whole):
        return "detected"
    # Most confirmed results go on to say NOT DETECTED, about rifampicin.
    finding, *resistance = _ABOUT_RESISTANCE.split(_fields(first)[0], maxsplit=1)
    outcome = own.get(first) or _finding(finding)
    if outcome is None:
        said = {_READINGS[words] for words in _ANY_READING.findall(finding)} - {NOT_TESTED}
        return TWO_RESULTS if len(said) > 1 and "false" not in finding else None
    others = {own.get(field) or _second_finding(_fields(field)[0]) for field in later}
    others |= {_second_finding(f"rif {rest}") for rest in resistance}
    if outcome in ("detected", "trace"):
        outcome, others = "trace" if "trace" in others else outcome, others - {"detected"}
    elif outcome == "not_detected" and rifampicin_of(text) == "resistant":
        return TWO_RESULTS
    return TWO_RESULTS if others - {outcome, None, NOT_TESTED} else outcome


def _finding(words: str) -> str | None:
    finding, traces = _TRACE.subn("", _ORGANISM.sub("", words))
    finding, loads = _LOAD.subn("", _COUNT.sub("low", finding))
    finding = re.sub(r"^(error|erreur|erro|ошибка) \d+$", r"\1", " ".join(finding.split()))
    reading = _READINGS.get(finding)
    if traces:
        return "trace" if reading == "detected" or not finding else None
    return None if loads and reading != "detected" else reading


def _second_finding(field: str) -> str | None:
    """What a later part of a cell says of TB itself, and not of a drug, a probe or another test."""
    if aside := _ASIDE.search(field):
        again = _AGAIN.search(field, aside.end())
        field = field[again.start() :] if again else field[: aside.start()]
        # In "no rifampicin resistance" and "positive for HIV", the words before belong to it.
        if not again and not _ORGANISM.search(field):
            return None
    said = _ANY_READING.search(field)
    return "trace" if _TRACE.search(field) else said and _READINGS[said[0]]


def names_tb(text: str) -> bool:
    return _ORGANISM.search(fold(text).replace("_", " ")) is not None


def rifampicin_of(text: str) -> str | None:
    """ "resistant" or "sensitive", where a result says which."""
    for field in _fields(fold(text)):
        if _RIFAMPICIN.search(field):
            before, said = _ABOUT_RESISTANCE.split(field, maxsplit=1)
            if _UNDECIDED.search(said):
                return None
            if _SENSITIVE.search(said) or _NEGATIONS & {*before.split()[-1:], *said.split()}:
                return "sensitive"
            return "resistant" if _RESISTANT.search(field[len(before) :]) else None
    return None


def _fields(text: str) -> list[str]:
    # "MTB/RIF" is the assay's name. "-ve" would lose its sign with the other punctuation.
    text = re.sub(r"(?<!\w)-ve\b", "negative", text.replace("mtb/rif", "mtb"))
    fields = (re.sub(r"[\s_,.:()/–-]+", " ", field).strip() for field in re.split("[|;]", text))
    return [field for field in fields if field] or [""]
