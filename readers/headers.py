"""What a column's header says that it holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from itsc.readers.fields.products import named_in
from itsc.readers.formats.tables import IsHeader
from itsc.schemas import assays
from itsc.schemas.settings import Settings
from itsc.schemas.sources import COLUMNS
from itsc.schemas.statuses import says_approved, says_void
from itsc.schemas.vocabulary import name_key, phrases, words_of

# What devices, laboratory systems and registers call our columns, in order of preference.
ALIASES = {
    "person_id": ("Patient ID", "N° Id du patient", "No Id du patient"),
    "screened_on": (
        *("Screening date", "Date of screening", "Date screened", "Study date", "X-ray date"),
        *("Chest X-ray date", "CXR date", "Date of X-ray"),
    ),
    "score": ("CAD score",),
    "version": ("CAD version", "CAD4TB version"),
    "site": ("Institution", "Institution name"),
    "sex": ("Gender", "Patient sex", "Sexe", "Sexo", "Пол"),
    "age": ("Patient age", "Age (years)", "Age in years", "Idade", "Edad", "Возраст"),
    "age_band": ("Age group",),
    "symptoms": ("Any symptom", "Any symptoms", "TB symptoms", "Symptomatic", "Sintomas"),
    "sputum": ("Sputum collected", "Sputum given", "Sputum taken", "Sputum collection date"),
    "clinical_diagnosis": ("Clinically diagnosed", "Clinical TB"),
    "treatment": (
        *("Treatment started", "Started treatment", "Treatment initiated", "TB treatment started"),
        *("Treatment start date", "Treatment start", "Treatment date", "Date treatment started"),
        *("Regimen", "Treatment regimen"),
    ),
    "tested_on": ("Test date", "testStartedOn", "Xpert date"),
    "result": ("Test Result", "resultText", "Résultat du test", "Résultat", "Resultado"),
    "test": ("Assay", "Assay name", "Test name"),
    "cartridge": ("cartridgeSerial", "Cartridge S/N", "Numéro de série de la cartouche"),
    "error_status": ("État d'erreur", "Statut d'erreur"),
    "pool": ("Pool ID", "Pool no", "Pool number", "Pool code", "N° pool", "Numéro de pool"),
}
# In a register these could be about the X-ray, so they date a test only in a file with no score.
LAB_DATES = (
    "Start Time",
    "Heure de lancement",
    "Date of test",
    "Date tested",
    "Date",
    "Result date",
)
SAMPLE_IDS = ("Sample ID", "N° Id de l'échantillon")

_RESULT = phrases("result, results, res, résultat, résultats, resultado, hasil, результат")
_DATE = phrases("date, dt, day, data, fecha, tanggal, дата")
_FINAL = phrases("final, finale, overall, définitif, definitivo, akhir, итоговый")
_POOL = phrases("pool, pooled")
_AGAIN = phrases(
    "repeat, repeated, retest, rerun, re, first, second, third, st, nd, rd, initial, spot, morning,"
    "a, b, individual, single, répété, répétition, deuxième, repetição, repetido, segundo, ulang,"
    "повторный"
)
_SPECIMEN = phrases("sample, specimen, échantillon, amostra, muestra")
_STATUS = phrases("status, state, statut, état, estado, situação, статус, состояние")
_OF_A_ROW = phrases(
    "review, validation, approval, verification, record, row, entry, form, submission, event, data,"
    "is, flag, date, at, on, by, reason, for"
)
_OF_A_TEST = _RESULT | _SPECIMEN | phrases("test, lab, order, report, run, sputum, qc, xpert, gx")
# About the X-ray, the person, or a test that does not find TB.
_ELSEWHERE = re.compile(
    r"\b(?:x ?ray|cxr|radio\w*|cad|ai|qxr|lunit|image|screening|symptom\w*|diabet\w+|dm|glucose"
    r"|pregnan\w+|hepatitis|syphilis|treatment|tx|marital|smok\w+|vital|patient|payment|billing"
    r"|referral|enrol\w+|afb|rr|rifamp\w+|art|crp)\b"
)
_EARLIER = re.compile(r"\b(?:previous|prior|past|history|contact|index|follow ?up)\b")
_SCORE = re.compile(
    r"score|\b(?:cad|ai|ia|qxr|lunit|genki|abnormal\w*|probab\w+|pontuacao|puntaje|skor|балл)\b"
)
_CONFIRMED = re.compile(
    r"\b(?:bac|bact\w*|m?tb|lab|xpert) (?:conf\w*|pos\w*|detected)"
    r"|\bconfirm\w* (?:m?tb|case)|^m?tb$"
)
_SYMPTOM = re.compile(
    r"\b(?:cough\w*|fever|sweats?|weight loss|ha?emoptysis|chest pain|toux|fievre|tosse?|febre"
    r"|fiebre|batuk|кашель)\b"
)


class ResultHeader(NamedTuple):
    """A header made only of words about a TB test, such as `Repeat Xpert result`."""

    assay: str | None  # "xpert" or "culture", if it names one
    says_result: bool
    # What tells it from the other result columns, and pairs it with its date.
    marks: frozenset[str]


@lru_cache(maxsize=4096)
def result_header(header: str) -> ResultHeader | None:
    words = set(words_of(header))
    marks = {word for word in words if word.isdigit()} | words & (_AGAIN | _FINAL | _POOL)
    named = words - marks - _RESULT - _SPECIMEN
    if not named <= assays.TB | assays.MOLECULAR | assays.CULTURE | assays.QUALIFIERS:
        return None
    assay = assays.assay_of(" ".join(word for word in words_of(header) if word in named))
    if assay is None and {"truenat", "mtb"} <= named:
        assay = "xpert"
    if assay in ("xpert", "culture"):
        marks |= named & {"truenat", "nat", "mgit", "lj", "liquid", "solid"}
        return ResultHeader(assay, says_result(header), frozenset(marks))
    is_bare = says_result(header) and named <= {"test", "teste", "of", "du", "de", "do"}
    return ResultHeader(None, True, frozenset(marks)) if is_bare else None


def dated_test(header: str) -> tuple[str | None, frozenset[str]] | None:
    """The assay and marks of the result that a header such as `Repeat Xpert date` dates."""
    words = words_of(header)
    if _DATE.isdisjoint(words):
        return None
    about = result_header(" ".join([*(word for word in words if word not in _DATE), "result"]))
    return about and (about.assay, about.marks)


def says_result(header: str) -> bool:
    return not _RESULT.isdisjoint(words_of(header))


def says_date(header: str) -> bool:
    return not _DATE.isdisjoint(words_of(header))


def says_final(header: str) -> bool:
    return not _FINAL.isdisjoint(words_of(header))


def says_pool(header: str) -> bool:
    return not _POOL.isdisjoint(words_of(header))


def says_culture(header: str) -> bool:
    return not assays.CULTURE.isdisjoint(words_of(header))


def says_score(header: str) -> bool:
    return _SCORE.search(_spelt(header)) is not None


def says_symptom(header: str) -> bool:
    return _SYMPTOM.search(_spelt(header)) is not None


def says_confirmed(header: str) -> bool:
    """Such as `TB confirmed`, whose yes or no does not say who was tested."""
    return _CONFIRMED.search(_spelt(header)) is not None and not says_earlier(header)


def says_earlier(header: str) -> bool:
    return _EARLIER.search(_spelt(header)) is not None


def is_about_something_else(header: str) -> bool:
    is_other_test = assays.assay_of(header) in ("other", "reflex")
    return is_other_test or says_earlier(header) or _ELSEWHERE.search(_spelt(header)) is not None


@lru_cache(maxsize=4096)
def status_role(header: str, *, in_lab_file: bool) -> str | None:
    """ "approval" for a column that says whether a row stands, "status" whether its test does."""
    words = set(words_of(header))
    verdicts = {w for w in words if w in _STATUS or says_void({w}) or says_approved({w})}
    if not verdicts and words != {"approval"}:
        return None
    about = words - verdicts - _OF_A_ROW
    if about & _OF_A_TEST and about <= _OF_A_TEST | assays.QUALIFIERS:
        return "status"
    if in_lab_file:
        is_status = not about or (verdicts <= _STATUS and not is_about_something_else(header))
        return "status" if is_status else None
    # In a register, it is the sample that has a reason for its rejection.
    return None if about else "status" if "rejection" in words else "approval"


def is_telling(header: str) -> bool:
    """Whether a header alone shows that its column bears on the results."""
    about = result_header(header)
    return bool(about and about.says_result) or bool(status_role(header, in_lab_file=False))


def says_specimen(header: str) -> bool:
    words = set(words_of(header))
    return bool(words & _SPECIMEN) and words <= _SPECIMEN | {
        "type",
        "of",
        "source",
        "de",
        "d",
        "tipo",
    }


def may_name_tests(header: str) -> bool:
    words = set(words_of(header)) - {"type", "name", "of", "lab", "kind", "performed", "method"}
    return bool(words) and words <= {"test", "assay", "investigation"}


def bears_on_results(header: str) -> bool:
    """Whether a column is worth a look, where looking at each would be slow."""
    is_result = result_header(header) is not None or says_result(header)
    return is_result or may_name_tests(header) or bool(status_role(header, in_lab_file=False))


def header_test(settings: Settings) -> IsHeader:
    """A test for whether a cell is a header that these settings give a meaning to."""
    names = [*COLUMNS, *LAB_DATES, *SAMPLE_IDS, "Xpert", *settings.subgroups]
    names += [alias for aliases in ALIASES.values() for alias in aliases]
    for source in settings.sources.values():
        names += [*source.leave_out, *(name for each in source.columns.values() for name in each)]
    products = {cad.product for cad in settings.cad} | {"CAD4TB"}
    return _header_test(frozenset(filter(None, names)), frozenset(products))


@lru_cache(maxsize=4)  # a programme's files have many cells in common
def _header_test(names: frozenset[str], products: frozenset[str]) -> IsHeader:
    keys = set(map(name_key, names))
    # Most cells are data, and are spared the closer look.
    hints = re.compile(
        "|".join(["result", "stat", "etat", *map(re.escape, map(name_key, products))])
    )

    @lru_cache(maxsize=4096)
    def is_header(cell: str) -> bool:
        key = name_key(cell)
        if key in keys:
            return True
        return bool(hints.search(key)) and bool(named_in(cell, products) or is_telling(cell))

    return is_header


def _spelt(header: str) -> str:
    return " ".join(words_of(header))
