"""`itsc plan audit`: whom to test below the threshold."""

import json
from dataclasses import fields
from datetime import date
from typing import Any

import polars as pl

import itsc
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.output import Format, Output, emit
from itsc.schemas.protocol import USUAL_POOL
from itsc.schemas.recommendation import AuditBand, AuditPlan, PoolingGain
from itsc.text.catalogue import say
from itsc.text.pooling import audit_in_pools
from itsc.text.qualifiers import unsettled


@sharing_arguments(itsc.plan_audit)
def audit(arguments: Arguments, *, format: Format = None, output: Output = None) -> None:
    plan = itsc.plan_audit(**arguments)
    emit(plan, format, output, readable=lambda: _sheet(plan))


def _sheet(plan: pl.DataFrame) -> str:
    bands = plan.to_dicts()
    whole = bands[0]
    paragraphs = [
        "\n".join(say("terminal.audit_band", **band) for band in bands),
        say("terminal.audit_size" if whole["precision"] else "terminal.audit_unsized", **whole),
    ]
    planned = _plan(bands)
    paragraphs += filter(None, [" ".join(unsettled(planned)), *audit_in_pools(planned)])
    paragraphs.append(say("terminal.at_the_van"))
    if all(band["id_endings"] for band in bands):
        paragraphs.append(say("terminal.pick_by_id"))
        paragraphs += [
            say(
                "terminal.audit_setting",
                day=date.today(),
                start=band["start"],
                endings=json.dumps(band["id_endings"].split()),
            )
            for band in bands
        ]
    return "\n\n".join(paragraphs)


def _plan(rows: list[dict[str, Any]]) -> AuditPlan:
    """The plan that a table of bands gives."""
    whole = rows[0]
    gain = (whole[f"pooled_{name}"] for name in ("speed", "months", "samples_per_month"))
    return AuditPlan(
        tuple(AuditBand(*(row[each.name] for each in fields(AuditBand))) for row in rows),
        tests=whole["total_tests"],
        if_pooled=PoolingGain(USUAL_POOL, *gain) if whole["pooled_speed"] else None,
        **{each.name: whole[each.name] for each in fields(AuditPlan) if each.name in whole},
    )
