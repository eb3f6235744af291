"""One verdict from two readings of Xpert: at face value, and with the floor taken as false.

The first understates sensitivity and the second overstates it, so a raise rests on the first and a
cut on the second. docs/methods/calibration.md gives this as a table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from itsc.stats.decision.assessment import Assessment
from itsc.stats.decision.rule import Verdict
from itsc.stats.estimation.false_positives import settled_by_rechecks

# If no more than this share of detections could be false, the figures stay against Xpert.
MINOR_SHARE = 0.1


class Finding(NamedTuple):
    """A verdict, and the reading whose figures go with it."""

    assessment: Assessment
    verdict: Verdict
    recheck: bool = False  # the answer turns on false positives

    @property
    def step(self) -> int:
        """Where the threshold is left."""
        return self.assessment.destination(self.verdict)

    def differs_from(self, other: Finding) -> bool:
        """Whether the two would have a manager do different things."""
        decisions = {self.verdict.decision, other.verdict.decision}
        if len(decisions) > 1:
            return decisions != {"hold", "collect"}
        rule, posterior = self.assessment.rule, self.assessment.posterior
        return self.step != other.step and not rule.alike(posterior, self.step, other.step)


@dataclass(frozen=True)
class Readings:
    corrected: Assessment
    read_at_face_value: Callable[[], Assessment] | None  # none if the specificity is stated

    @cached_property
    def face_value(self) -> Assessment:
        """The corrected reading stands alone once second samples have measured the false rate."""
        if self.read_at_face_value is None:
            return self.corrected
        found = self.corrected.posterior.estimate
        settled = found.rechecked_elsewhere or settled_by_rechecks(found.evidence)
        return self.corrected if settled else self.read_at_face_value()

    @cached_property
    def finding(self) -> Finding:
        """It moves the threshold only in a direction that the corrected reading does."""
        face = self.face_value
        if face is self.corrected:
            return Finding(face, face.verdict)
        corrected = self.corrected.in_doubt(face.posterior)
        # With no results among the lowest scores there is no floor to take as false.
        unjudged = face.posterior.extrapolated or face.verdict.ground == "few_cases"
        minor = unjudged or self._false_share <= MINOR_SHARE
        shown = face if minor else corrected
        if corrected.cuts:
            chosen = shown if face.cuts else corrected
            return Finding(chosen, chosen.verdict, recheck=not minor)
        conflicts = [each.verdict.decision == "conflict" for each in (face, corrected)]
        if face.cuts or (conflicts[0] and not conflicts[1]):
            return Finding(shown, Verdict("collect", "false_positives"), recheck=True)
        if face.raises and not corrected.raises:
            return Finding(shown, Verdict("collect", "raise_unproven"))
        if minor or face.raises or face.verdict.decision == "hold":
            return Finding(face, face.verdict)
        if corrected.raises or corrected.verdict.decision == "hold":
            # Only the hopeful reading supports either.
            return Finding(corrected, Verdict("collect", "false_positives"), recheck=True)
        return Finding(corrected, corrected.verdict, recheck=True)

    @property
    def _false_share(self) -> float:
        true, all_ = (each.posterior.yields.found[0] for each in (self.corrected, self.face_value))
        return float(1 - true / all_) if all_ else 0.0
