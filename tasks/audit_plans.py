"""The audit plan that teams were last given, which stands unless there is gain in changing it."""

from pydantic import TypeAdapter

from itsc.schemas.recommendation import AuditPlan
from itsc.tasks.context import Programme
from itsc.tasks.count.spans import CadVersion

_JSON: TypeAdapter[AuditPlan | None] = TypeAdapter(AuditPlan | None)


def standing_audit_plan(programme: Programme, of: CadVersion) -> AuditPlan | None:
    kept = programme.store.value("decisions.audit_plan", product=of.product, version=of.version)
    return _JSON.validate_json(kept or "null")


def keep_audit_plan(programme: Programme, of: CadVersion, plan: AuditPlan | None) -> None:
    kept = _JSON.dump_json(plan).decode()
    programme.store.run(
        "decisions.keep_audit_plan", product=of.product, version=of.version, plan=kept
    )
