"""What a status says of a row or a test: whether it stands."""

from typing import Literal

from itsc.schemas.vocabulary import SHORT_ANSWERS, glossary, phrases, words_of

Standing = Literal["stands", "void", "waiting", "failed"]

_WORDS = glossary(
    {
        "void": "rejected, reject, rejection, cancelled, canceled, cancel, cancellation, void,"
        "voided, deleted, removed, withdrawn, retracted, revoked, discarded, duplicate, superseded,"
        "invalidated, disapproved, declined, rejeté, rejetée, rejet, annulé, annulée, supprimé,"
        "supprimée, refusé, refusée, doublon, rejeitado, rejeitada, cancelado, cancelada, anulado,"
        "anulada, excluído, eliminado, eliminada, rechazado, rechazada, rechazo, duplicado,"
        "ditolak, batal, dibatalkan, dihapus, отклонен, отклонено, отменен, отменено, аннулирован,"
        "удален, брак",
        "waiting": "pending, preliminary, prelim, provisional, draft, awaiting, hold, progress,"
        "unapproved, unverified, unvalidated, unauthorised, unauthorized, unreleased, issues,"
        "attente, provisoire, préliminaire, brouillon, pendente, pendiente, preliminar, rascunho,"
        "borrador, menunggu, предварительный, черновик",
        "failed": "error, erreur, erro, ошибка, failed, fail, aborted, abandonné, stopped, arrêté,"
        "invalid, invalide, inválido, contaminated, gagal, недействительный",
    }
)
_APPROVED = phrases(
    "approved, validated, verified, authorised, authorized, released, accepted, valid, final,"
    "approuvé, validé, validée, aprovado, aprobado, validado, liberado, autorizado, disetujui,"
    "утвержден, подтвержден"
)
_STANDS = _APPROVED | phrases(
    "ok, done, complete, completed, finished, finalised, finalized, corrected, amended, edited,"
    "reported, resulted, published, printed, received, submitted, active, success, successful,"
    "pass, passed, terminé, effectué, concluído, finalizado, completado, terminado, selesai,"
    "завершен, выполнен, готов"
)
_NOT = phrases("not, non, não, no, pas, sin, sem, belum, tidak, не, to, a, for, needs")


def standing_of(cell: str, header: str) -> Standing | None:
    """None where the cell's words are not known."""
    words, about = words_of(cell), set(words_of(header))
    answer = SHORT_ANSWERS.get(" ".join(words))
    # A column such as "Voided" or "Rejection reason" is filled in only for rows that are.
    if says_void(about):
        return "stands" if answer == "no" or standing_of(cell, "") == "stands" else "void"
    if answer and about & _APPROVED:
        return "stands" if answer == "yes" else "waiting"
    said = {_WORDS.get(word) for word in words}
    is_denied = not _NOT.isdisjoint(words[:-1])
    if is_denied and words[-1] in _APPROVED:
        return "failed" if words[-1] == "valid" else "waiting"
    if words == ["entered", "in", "error"]:
        return "void"
    if words == ["no", "result"]:
        return "failed"
    if is_denied and words[0] in _NOT:
        return "stands" if said & {"void", "failed"} else None
    doubts: tuple[Standing, ...] = ("void", "failed", "waiting")
    found = next((doubt for doubt in doubts if doubt in said), None)
    return found or (None if _STANDS.isdisjoint(words) else "stands")


def says_void(words: set[str]) -> bool:
    return any(_WORDS.get(word) == "void" for word in words)


def says_approved(words: set[str]) -> bool:
    # A "Verified" or "Final" column is as likely to be about the diagnosis.
    return bool(words & _APPROVED - {"verified", "final", "valid", "accepted"})
