"""The card for the van: whom to test below the threshold."""

from dataclasses import dataclass
from datetime import date

from itsc.reports.views.results import Results, VersionResults
from itsc.schemas.protocol import id_endings
from itsc.schemas.recommendation import AuditBand
from itsc.schemas.settings import Audit


@dataclass(frozen=True)
class AuditCard:
    version: str
    threshold: float  # for most people, once the plan is followed
    varies: bool  # some sites or groups have their own
    after_change: bool
    bands: tuple[AuditBand, ...]
    # Rules in the settings, which decide who counts as picked, whatever the plan now says.
    by_id: list[Audit]
    # The plan as rules by ID: each lowest score, with its endings. None if no endings give it.
    by_id_as_planned: list[tuple[float, list[str]]] | None

    @property
    def is_as_planned(self) -> bool:
        rules = [(rule.lowest_score, list(rule.id_endings)) for rule in self.by_id]
        return sorted(rules) == sorted(self.by_id_as_planned or ())


def audit_cards(results: Results, today: date) -> list[AuditCard]:
    """One for each version in use that has an audit."""
    rules = results.settings.audit if results.settings else ()
    by_id = sorted((r for r in rules if r.end >= today), key=lambda r: (r.start, -r.lowest_score))
    cards = (_card(version, by_id) for version in results.versions if version.in_use)
    return [card for card in cards if card.bands or card.by_id]


def _card(version: VersionResults, by_id: list[Audit]) -> AuditCard:
    plan = version.plan
    bands = plan.audit.bands if plan and plan.audit else ()
    rules = [(band.start, id_endings(band.every)) for band in bands]
    moves = bool(plan and version.recommendations[0].instructions)
    return AuditCard(
        version.name,
        plan.threshold if plan else version.threshold or 0,
        bool(plan and any(each.then != plan.threshold for each in plan.own)),
        moves,
        bands,
        by_id,
        rules if rules and all(endings for _, endings in rules) else None,
    )
