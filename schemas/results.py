"""How laboratories word a result, in English, French, Portuguese, Spanish and Russian.

A wording is read only if every word of it is known, so nothing is negative by default.
"""

import re

from itsc.schemas.vocabulary import MISSING, fold, glossary, name_key, phrases

NO_SPUTUM, NOT_TESTED = "no_sputum", "not_tested"
OUTCOMES = ("detected", "trace", "not_detected", "failed", NO_SPUTUM)

_FOUND = (
    "detected, détecté, détectée, détectés, détectées, detectado, detectada, detectados,"
    "detectadas, detectável, обнаружен, обнаружена, обнаружено, обнаружены, выявлены"
)
_NEGATIONS = phrases("not, no, non, não, не, pas, sem, sin")
_READINGS = glossary(
    {
        "detected": f"{_FOUND}, positive, pos, +ve, positif, positivo, positiva, положительный,"
        "положительно, true",
        "not_detected": ",".join(f"{no} {word}" for no in _NEGATIONS for word in phrases(_FOUND))
        + ", undetected, negative, neg, négatif, negativo, negativa, отрицательный, отрицательно,"
        "false, no growth",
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
_FAILED_RUNS = phrases("error, erreur, erro, ошибка, failed, aborted, abandonné, stopped, arrêté")


def _any_of(listed: str) -> re.Pattern[str]:
    longest_first = sorted(phrases(listed), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")


_ORGANISM = _any_of(
    "mtb, mtbc, mtb complex, m tb, tb, m tuberculosis, mycobacterium tuberculosis, xpert, culture,"
    "мбт, мтб, днк"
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


def outcome_of(text: str) -> str | None:
    """One of OUTCOMES, or NOT_TESTED. None when the wording is not known."""
    if (whole := fold(text)) in MISSING:
        return NOT_TESTED
    if not any(c.isalpha() for c in whole):
        return _CODES.get(re.sub(r"[.,]0+$", "", whole))
    # Most confirmed results go on to say NOT DETECTED, about rifampicin.
    finding = _ABOUT_RESISTANCE.split(_fields(whole)[0], maxsplit=1)[0]
    if re.fullmatch(r"mtb \(rif (sensitive|resistant|indeterminate)\)", whole):
        return "detected"
    finding, traces = _TRACE.subn("", _ORGANISM.sub("", finding))
    finding, loads = _LOAD.subn("", finding)
    finding = re.sub(r"^(error|erreur|erro|ошибка) \d+$", r"\1", " ".join(finding.split()))
    reading = _READINGS.get(finding)
    if traces:
        return "trace" if reading == "detected" or not finding else None
    return None if loads and reading != "detected" else reading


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


def is_failed_run(status: str) -> bool:
    return not _FAILED_RUNS.isdisjoint(re.findall(r"\w+", fold(status))[:1])


def kind_of_test(assay: str) -> str | None:
    """ "xpert" or "culture". None for any other test, whose NOT DETECTED is not about TB."""
    key = name_key(assay)
    if re.search("cultur|cultivo|mgit|посев|^lj$", key):
        return "culture"
    is_xpert = re.search("mtb|^(gene?)?xpert(tb)?(ultra)?$|^(ultra|cbnaat|gxp?)$", key)
    return "xpert" if is_xpert else None
