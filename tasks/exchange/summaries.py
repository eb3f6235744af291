"""Reads DHIS2's import summary: which of a batch's values it took, and why not the rest."""

import polars as pl
from pydantic import BaseModel, Field, ValidationError, model_validator

from itsc.schemas.dhis2 import NO_DATA_SET
from itsc.schemas.errors import ItscError
from itsc.schemas.tables import VALUE_KEYS
from itsc.tasks.exchange.transport import NotTakenError, Reply

_CODE = r"^(E\d{4})?$"


class _Lenient(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if v is not None}


class ImportConflict(_Lenient):
    code: str = Field(default="", alias="errorCode", pattern=_CODE)
    text: str = Field(default="", alias="value")
    # Old versions give no positions, only the identifier or the period that was at fault.
    indexes: list[int] = []
    about: str | None = Field(default=None, alias="object")


class ImportSummary(_Lenient):
    """An unchanged value counts as `ignored`, so the counts say nothing of what was rejected."""

    status: str = ""
    counts: dict[str, int] | None = Field(default=None, alias="importCount")
    conflicts: list[ImportConflict] = []
    rejected: list[int] = Field(default=[], alias="rejectedIndexes")
    description: str = ""


class WebMessage(ImportSummary):
    """The summary is under `response`, or bare in old versions, or absent if all was refused."""

    response: ImportSummary | None = None
    code: str = Field(default="", alias="errorCode", pattern=_CODE)
    message: str = ""


def summary_in(reply: Reply) -> ImportSummary:
    if reply.status not in (200, 400, 409):
        raise ItscError("exchange.bad_status", status=reply.status)
    try:
        answer = WebMessage.model_validate_json(reply.body)
    except ValidationError:
        raise ItscError("exchange.no_summary") from None
    summary = answer.response or answer
    has_failed = reply.status != 200 or summary.status == "ERROR"
    if has_failed and not summary.conflicts and not summary.rejected:
        # From 2.43, values that were merely ignored give a warning.
        if summary.status != "WARNING" or summary.counts is None:
            text = summary.description or answer.message
            whole = ImportConflict(errorCode=answer.code, value=text)
            summary = ImportSummary(status="ERROR", conflicts=[whole])
    elif summary.counts is None and not summary.conflicts:
        raise ItscError("exchange.no_summary")
    for conflict in summary.conflicts:
        if conflict.code in NO_DATA_SET:
            raise NotTakenError("exchange.data_set_refused", error=conflict.code)
    return summary


def judged(batch: pl.DataFrame, summary: ImportSummary) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """The values whose fate is known, with any `error` and `reason`; and batches to send again.

    One bad value can make a server drop the whole batch, which must not hold up the good ones.
    """
    blamed = dict.fromkeys(summary.rejected, ImportConflict())
    vague = None
    for conflict in reversed(summary.conflicts):
        named = pl.any_horizontal(pl.col(VALUE_KEYS) == (conflict.about or pl.lit(None)))
        places = conflict.indexes or batch.select(pl.arg_where(named)).to_series().to_list()
        if places and all(0 <= place < batch.height for place in places):
            blamed |= dict.fromkeys(places, conflict)
        else:
            vague = conflict
    if vague is not None and batch["orgUnit"].n_unique() > 1:
        return _with_errors(batch.clear(), []), batch.partition_by("orgUnit")
    conflicts = [blamed.get(place, vague) for place in range(batch.height)]
    if summary.status == "ERROR" and not any(conflicts):
        conflicts = [ImportConflict()] * batch.height
    rows = _with_errors(batch, conflicts)
    if summary.status != "ERROR":
        return rows, []
    rest = batch.filter(rows["error"].is_null())
    return rows.drop_nulls("error"), [rest] if rest.height else []


def _with_errors(batch: pl.DataFrame, conflicts: list[ImportConflict | None]) -> pl.DataFrame:
    return batch.with_columns(
        error=pl.Series([each and each.code for each in conflicts], dtype=pl.String),
        reason=pl.Series([each and each.text for each in conflicts], dtype=pl.String),
    )
