"""What a person records on an applicant: decisions, reveals and resolutions."""

from dataclasses import dataclass

from reviewer_app.records import Answer, Decision, Outcome, Resolution, opposite
from reviewer_app.review.review import LIFTS_BLINDNESS, Review

DeskSlot = tuple[str, str, bool]  # applicant, stage, and whether the decision is the office's


@dataclass(frozen=True)
class Change:
    slot: DeskSlot
    before: Outcome | None
    after: Outcome | None


class Desk:
    """Records one person's decisions, with undo and redo.

    Each write names the version that this person was last shown, so the workspace can refuse to
    overwrite anything that they have not seen.
    """

    def __init__(self, review: Review) -> None:
        self.review = review
        self._shown: dict[DeskSlot, Decision] = {}
        self._done: list[Change] = []
        self._undone: list[Change] = []

    def notice(self, decisions: list[Decision]) -> None:
        for each in decisions:
            if each.for_office or each.person == self.review.person:
                self._shown[each.applicant_id, each.stage, each.for_office] = each

    def decide(self, applicant_id: str, outcome: Outcome | None) -> None:
        """Record this person's own decision or, while auditing, the office's."""
        slot = (applicant_id, self.review.stage, self.review.auditing)
        before = self._shown[slot].outcome if slot in self._shown else None
        if outcome != before:
            self._record(slot, outcome)
            self._did(Change(slot, before, outcome))

    def undo(self) -> str | None:
        """Take back the last decision, and return whose it was. Its history stays."""
        return self._step(self._done, self._undone)

    def redo(self) -> str | None:
        return self._step(self._undone, self._done)

    def reveal(self, applicant_id: str) -> None:
        review, stage = self.review, self.review.stage
        review.store.reveal(applicant_id, stage, self._model())
        review.revealed.add((applicant_id, stage))
        review.follow(applicant_id)

    def resolve(self, applicant_id: str, answer: Answer, note: str) -> None:
        """Answer a flag. CHANGED also turns the office's decision the other way."""
        review, stage = self.review, self.review.stage
        row, slot = review.row_of[applicant_id], (applicant_id, stage, True)
        outcome, decision = review.roster.outcomes[stage][row], None
        before = self._shown.get(slot)
        if answer is Answer.CHANGED:
            outcome = opposite(outcome)
            decision = Decision(applicant_id, stage, outcome, review.person, for_office=True)
        fingerprint = review.roster.fingerprints[row]
        resolution = Resolution(
            applicant_id, stage, answer, note, review.person, outcome, fingerprint
        )
        earlier = review.resolutions.get((applicant_id, stage))
        review.resolutions[applicant_id, stage] = review.store.resolve(
            resolution,
            after=earlier.version if earlier else 0,
            decision=decision,
            decision_after=before.version if before else 0,
        )
        if decision:
            self.notice(review.store.decisions(applicant_id))
            self._did(Change(slot, before.outcome if before else None, outcome))
            review.follow(applicant_id)

    def _did(self, change: Change) -> None:
        self._done.append(change)
        self._undone.clear()

    def _step(self, source: list[Change], target: list[Change]) -> str | None:
        if not source or source[-1].slot[0] not in self.review.row_of:
            source.clear()
            return None
        change = source[-1]
        self._record(change.slot, change.before)
        source.pop()
        target.append(Change(change.slot, change.after, change.before))
        return change.slot[0]

    def _record(self, slot: DeskSlot, outcome: Outcome | None) -> None:
        review = self.review
        applicant_id, stage, for_office = slot
        blind = self._has_seen_nothing(applicant_id, stage)
        decision = Decision(applicant_id, stage, outcome, review.person, for_office, blind)
        after = self._shown[slot].version if slot in self._shown else 0
        self._shown[slot] = review.store.decide(decision, after=after, model=self._model())
        review.follow(applicant_id)

    def _has_seen_nothing(self, applicant_id: str, stage: str) -> bool:
        """What was seen cannot be unseen, by taking a decision back or by ending an audit."""
        store = self.review.store
        if self.review.sees(applicant_id, stage) or store.setting("has audited", personal=True):
            return False
        return not any(
            (each.person, each.stage) == (store.person, stage) and each.outcome in LIFTS_BLINDNESS
            for each in store.history(applicant_id)
        )

    def _model(self) -> str:
        return self.review.assessor.digest if self.review.assessor else ""
