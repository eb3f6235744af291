"""What the words in a programme's files mean, however they are spelled."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import polars as pl

UNKNOWN = "unknown"
SMALL_GROUPS = "small_groups"  # the level that stands for those with too few people to be named
MAX_LEVELS = 2_000


def fold(text: str) -> str:
    """Text without its case, accents, invisible marks or spare spaces, and with digits 0 to 9."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return " ".join(text.casefold().split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What `Patient ID`, `patient_id` and `patientId` have in common."""
    return re.sub(r"[\W_]+", "", fold(name)) or name.strip()


def natural_key(name: str) -> list[str | int]:
    """Sorts Site 2 before Site 10."""
    pieces = re.split(r"(\d{1,18})", name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def words_of(text: str) -> list[str]:
    """`Xpert result 2`, `xpert_result2` and `xpertResult2` have the same three."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text[:200])
    return re.findall(r"\d+|[^\W\d_]+", fold(spaced))


def phrases(listed: str) -> frozenset[str]:
    return frozenset(map(fold, listed.split(",")))


def glossary(meanings: Mapping[str, str]) -> dict[str, str]:
    return {phrase: meaning for meaning, listed in meanings.items() for phrase in phrases(listed)}


MISSING = phrases(
    ", -, --, ---, –, —, ., na, n/a, n.a., #n/a, <na>, nan, nat, null, \\n, <none>, missing,"
    "<not applicable>, not applicable, not recorded, not known, unknown, unk, <aucun>, <aucune>,"
    "<sans objet>, inconnu, desconhecido, desconocido, неизвестно, нет данных"
)

SEXES = glossary(
    {
        "M": "m, male, man, h, homme, masculin, masculino, homem, hombre, м, муж, мужской, мужчина",
        "F": "f, female, woman, femme, féminin, feminino, femenino, mulher, mujer, ж, жен, женский,"
        "женщина",
    }
)

# Beside H for hombre, M is mujer. A file may hold only one of them, so these two stand for the
# letters until every file has been seen.
LONE_H, LONE_M = "H?", "M?"

# Whole words, safe in any column. A lone `N` may be North, and `1` a ward.
ANSWERS = glossary(
    {
        "yes": "yes, true, oui, vrai, sim, verdadeiro, sí, verdadero, да, истина, ya, ndiyo",
        "no": "no, false, non, faux, não, falso, нет, ложь, tidak, hapana",
    }
)
SHORT_ANSWERS = ANSWERS | glossary({"yes": "y, 1, checked, ✓, ✔, √", "no": "n, 0, unchecked, none"})
STATUSES = glossary(
    {
        "positive": "positive, pos, positif, positivo, положительный",
        "negative": "negative, neg, négatif, negativo, отрицательный",
    }
)

# For each column of yes or no, the other words that it may hold.
ANSWERS_IN = {
    "symptoms": glossary({"yes": "symptomatic, present", "no": "asymptomatic, absent"}),
    "sputum": glossary(
        {
            "yes": "collected, given, produced, provided, received, sent, submitted, taken, done,"
            "sputum collected, recueilli, collecté, prélevé, colhido, coletado, recolectado",
            "no": "not collected, not given, not produced, not taken, not done, no sample, refused,"
            "unable, dry cough, non recueilli, non collecté, não colhido, não coletado",
        }
    ),
    "clinical_diagnosis": glossary(
        {"yes": "clinical, clinically diagnosed, clinical tb, tb", "no": "not tb, no tb"}
    ),
    "treatment": glossary(
        {
            "yes": "started, initiated, treated, on treatment, enrolled, treatment started,"
            "débuté, commencé, sous traitement, iniciado, em tratamento, en tratamiento, начато",
            # Preventive treatment is for people who do not have TB.
            "no": "not started, not yet, not initiated, not treated, refused, declined, pending,"
            "tpt, ipt, 3hp, 1hp, 6h, 9h, 4r, 3hr, 3rh, non débuté, não iniciado, no iniciado",
        }
    ),
}
REGIMEN = re.compile(
    r"(?:[\d\W]*[hrzes]{2,5})+[\d\W]*|bpal\w*|cat(?:egory)?\W*(?:[1-4]|i{1,3}|iv)"
    r"|(?:first|second|1st|2nd).line.*|(?:ds|dr|mdr|rr).?tb\b.*|4 ?fdc"
)

REFERRALS = glossary(
    {
        "audit": "audit, random, audit sample, random sample, aléatoire, auditoria, аудит",
        "clinical": "clinical, clinician, symptoms, symptom, symptomatic, contact, clinique,"
        "clínico, clínica, клинический",
        # Said of people who needed no reason, or were not sent.
        "": "none, no, cad, flagged, above threshold, routine, not referred",
    }
)


def settled_sexes(sexes: pl.Series) -> pl.Series:
    """M in a file with no other sex is what it is in the other files. If they differ, unknown."""
    seen = set(sexes.unique())
    if seen.isdisjoint((LONE_H, LONE_M)):
        return sexes.cast(pl.String)
    lone_m = "M" if LONE_H not in seen else None if "M" in seen else "F"
    return sexes.cast(pl.String).replace({LONE_H: "M", LONE_M: lone_m})


def level_key(level: pl.Expr) -> pl.Expr:
    """What two spellings of one level have in common, whatever their case and spacing."""
    plain = level.str.normalize("NFKC").str.to_lowercase()
    # "Ward 1 2" is not "Ward 12".
    return plain.str.replace_all(r"(\d)\s+(\d)", "${1}_${2}").str.replace_all(r"[\s\p{Cf}]+", "")


def unify(levels: pl.Series) -> pl.Series:
    """The same levels, with one spelling for all that differ only by case or spacing.

    The choice depends on the set of spellings alone: `Site 1`, then `site 1`, then `SITE 1`.
    """
    levels = levels.cast(pl.String)
    level = pl.col("level")
    tidy = level.str.replace_all(r"\s+", " ").str.strip_chars()
    shouts = tidy == tidy.str.to_uppercase()
    best = tidy.sort_by(shouts & (tidy.str.len_chars() > 1), tidy).first().over(level_key(level))
    spellings = levels.unique().drop_nulls().to_frame("level").with_columns(best=best)
    changed = spellings.filter(level != pl.col("best"))
    return levels.replace(changed["level"], changed["best"]) if changed.height else levels
