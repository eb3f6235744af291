"""Which tests find TB, by the names that laboratories give them and the columns that hold them."""

import re
from typing import Literal

from itsc.schemas.vocabulary import phrases, words_of

# "xpert" stands for any rapid molecular test. A "reflex" test follows a positive one.
Assay = Literal["xpert", "culture", "reflex", "other"]

TB = phrases(
    "mtb, mtbc, mtbrif, tb, tbc, tuberculosis, tuberculose, mycobacterium, mycobacteria,"
    "mycobacterial, mycobactéries, micobacterias, bk, мбт, мтб, туберкулез"
)
# Names that mean a test for TB, unless another target is named.
MOLECULAR = phrases(
    "xpert, genexpert, genxpert, gene, expert, gx, gxp, ultra, cbnaat, truenat, trunat, truenaat,"
    "tcm, trm, mwrd, wrd, xpertmtb, xpertultra, mtbrif"
)
CULTURE = phrases(
    "culture, cultures, cultura, cultivo, kultur, biakan, mgit, lj, lowenstein, посев"
)
_METHODS = phrases(
    "pcr, naat, lamp, loopamp, molecular, moléculaire, molekuler, dna, adn, cobas, fluorotype, max,"
    "realtime, пцр, днк"
)
# Words that leave a test's name meaning what it did.
QUALIFIERS = phrases(
    "test, teste, tes, tests, assay, rapid, rapide, rápido, cepat, rif, inh, mdr, plus, ultima, g,"
    "v, version, ivd, ce, m, cb, rt, nat, naat, true, complex, sputum, crachat, crachats, escarro,"
    "esputo, dahak, мокроты, liquid, solid, liquide, solide, líquido, sólido, líquida, sólida,"
    "jensen, bactec, afb, cepheid, molbio, bd, abbott, roche, for, of, de, du, des, do, da, para,"
    "на, тест"
)
_SPECIMENS = phrases(
    "stool, urine, blood, csf, pleural, gastric, aspirate, fluid, tongue, swab, tissue, wound, pus,"
    "throat, selles, sang, urina, orina, sangue, sangre"
)
_REFLEX = re.compile(
    r"\b(?:xdr|mtbxdr|rif ?dx|lpa|mtbdr\w*|line probe|genotype|hain|reflex|dst|tsa|tla|susceptib\w+"
    r"|sensitivity|resistan\w+|тлч)\b|^(?!.*(?:mtb|tb\b)).*\brif\b|\btru\w+ mtb inh\b"
)
_OTHER = re.compile(
    r"\b(?:igra|quantiferon|qft|spot tb|t ?spot|interferon|mantoux|tst|tuberculin\w*|ppd|skin"
    r"|anti(?:bod|corp|cuerp|gen)\w*|ig[gma]|ab|ag|elisa|serolog\w+|lam|host|hr|smear|microscop\w+"
    r"|frottis|bacilos\w+|zn|ziehl|baar|bta|ntm|mott|non ?tubercul\w+|fung\w+|bacterial?|hiv|vih"
    r"|hbv|hcv|hpv|sars|cov|covid|flu|malaria|ct ng|mrsa|viral|qc|eqa|control|proficiency"
    r"|calibration|\w+cult(?:ure|ura|ivo)|вич|микроскопия|бактериоскопия|диаскинтест|манту)\b"
)


def assay_of(name: str) -> Assay | None:
    """None for a name that is not known, whose NOT DETECTED may not be about TB."""
    spelt = re.sub(r"\b(true?|cb|quanti) (?=na|feron)", r"\1", " ".join(words_of(name)))
    words = {word for word in spelt.split() if not word.isdigit()}
    names_tb = bool(words & TB)
    if _OTHER.search(spelt):
        return "other"
    is_screening = bool(words & CULTURE - {"mgit", "lj"}) or (names_tb and "resistance" in words)
    if _REFLEX.search(spelt) and not is_screening:
        return "reflex"
    # With TB named, any specimen or remark may follow. A bare "urine culture" is for other germs.
    is_plain = words <= TB | MOLECULAR | CULTURE | _METHODS | QUALIFIERS
    if words & CULTURE:
        is_for_tb = names_tb or is_plain or words & {"mgit", "lj", "afb", "dst"}
        return "culture" if is_for_tb else "other"
    # Laboratories write this both for Truenat's first test and for its reflex.
    if re.search(r"\btru\w+ mtb rif\b", spelt):
        return None
    if words & (MOLECULAR | _METHODS) and (names_tb or spelt == "teste rapido molecular"):
        return "xpert"
    if words & (MOLECULAR | {"mtb"}) and words - _SPECIMENS <= TB | MOLECULAR | QUALIFIERS:
        return "xpert"
    return None


def is_culture_of_other_germs(name: str) -> bool:
    words = set(words_of(name))
    return bool(words & CULTURE and words & _SPECIMENS) and assay_of(name) == "other"
