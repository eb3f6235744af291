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
    """Text without its case, accents, invisible marks or spare spaces."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join(text.casefold().split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What `Patient ID`, `patient_id` and `patientId` have in common."""
    return re.sub(r"[\W_]+", "", fold(name)) or name.strip()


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

# Whole words, safe in any column. A lone `N` may be North, and `1` a ward.
ANSWERS = glossary(
    {
        "yes": "yes, true, oui, vrai, sim, verdadeiro, sí, verdadero, да, истина",
        "no": "no, false, non, faux, não, falso, нет, ложь",
    }
)
SHORT_ANSWERS = ANSWERS | glossary({"yes": "y, 1, checked", "no": "n, 0, unchecked, none"})
STATUSES = glossary(
    {
        "positive": "positive, pos, positif, positivo, положительный",
        "negative": "negative, neg, négatif, negativo, отрицательный",
    }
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
