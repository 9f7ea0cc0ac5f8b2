"""The model's assessments of a cycle's applicants, each worked out once."""

import hashlib
import threading
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from reviewer_app.applicants.roster import Roster
from reviewer_app.core.progress import Progress, batches, in_batches, quiet
from reviewer_app.core.records import Applicant, Assessment, Explanation
from reviewer_app.core.settings import Device
from reviewer_app.model.bundle import Bundle
from reviewer_app.review.analysis.source import Source, Unsaved
from reviewer_app.review.analysis.vectors import StoredVectors

if TYPE_CHECKING:
    from reviewer_app.model.scorer import Scorer

STEP = "Assessing applicants"
# Saved together, so an interrupted run loses at most this many.
_BATCH, _SLOW_BATCH = 1024, 64
# Behind a window, where a larger one would hold the workspace's lock against the reader.
_GENTLE_BATCH, _GENTLE_SLOW_BATCH = 128, 16
_A_MOMENT = 1000  # applicants, with a quick model
_CAVEAT = "highlights caveat"  # a setting, for those who cannot read the card
_DRIFT_SAMPLE = 1000
_MOST_VECTORS_HELD = 10_000  # applicants' in memory, where there is no workspace
_REMEMBERED_EXPLANATIONS = 200

_encode = msgspec.msgpack.encode
_decode_assessment = msgspec.msgpack.Decoder(Assessment).decode
_decode_explanation = msgspec.msgpack.Decoder(Explanation).decode


def content_digest(roster: Roster) -> str:
    """Return a digest that changes when anyone is added, removed or changed."""
    return hashlib.sha256(_encode((roster.keys, roster.fingerprints))).hexdigest()


def _part_of(progress: Progress, before: int, total: int) -> Progress:
    return lambda step, done, _: progress(STEP, before + done, total)


class Assessed(NamedTuple):
    """How far the model had got through a cycle at one moment."""

    probability: np.ndarray  # [N]; nan for no opinion, or none yet
    waiting: int = 0  # applicants whom it has yet to assess
    notes: Sequence[str] = ()  # what the person should know


class StoredAssessments:
    """What has been worked out and stored. This is all that a committee's reader has."""

    bundle: Bundle | None = None

    @property
    def device(self) -> str | None:
        """The device really in use, once the model has been started."""
        return None

    def __init__(self, source: Source, digest: str, stage: str) -> None:
        self.source, self.digest, self.stage = source, digest, stage

    def withheld(self) -> str:
        """Say why the model gives no opinion on this whole cycle, if it gives none."""
        _, reason = self.source.setting("familiarity") or ("", "")
        return reason

    def caveat(self) -> str:
        """What to say beside the highlights."""
        return self.source.setting(_CAVEAT) or ""

    def assessments(self, ids: Sequence[str] | None = None) -> dict[str, Assessment]:
        stored = self.source.cached("assessment", self.digest, ids)
        return {id: _decode_assessment(value) for id, value in stored.items()}

    def explanation(self, applicant_id: str) -> Explanation | None:
        stored = self.source.cached("explanation", self.digest, [applicant_id])
        return _decode_explanation(stored[applicant_id]) if stored else None


class Assessor(StoredAssessments):
    """Works out whatever is not stored yet. Made anew when the cycle's applicants change."""

    bundle: Bundle

    def __init__(self, source: Source, roster: Roster, bundle: Bundle, device: Device) -> None:
        super().__init__(source, bundle.digest, bundle.stage)
        self.bundle = bundle
        # About half a second's work, so that Cancel is prompt.
        self.explained_at_once = 16 if bundle.slow else 250
        self.wanted: Sequence[str] = ()  # assessed before the rest; any thread may replace it
        self._roster, self._ids = roster, frozenset(roster.ids)
        self._device = device
        self._lock = threading.RLock()
        self._noting = threading.Lock()
        self._turn = threading.Lock()  # an export and the background share the work, batch by batch
        self._scorer: Scorer | None = None
        self._withheld: str | None = None
        self._explained: dict[str, Explanation | None] = {}
        self._chances: dict[str, float | None] = {}  # of everyone who is known to be assessed
        self._reasons: set[str] = set()  # why some of those have no probability
        self._recalled = False

    @property
    def device(self) -> str | None:
        return self._scorer.device if self._scorer else None

    @property
    def waiting(self) -> int:
        """How many are yet to be assessed, as far as is known without reading the workspace."""
        return 0 if self._withheld else len(self._roster.ids) - len(self._chances)

    def scorer(self) -> Scorer:
        from reviewer_app.model.scorer import Scorer

        with self._lock:
            too_many = isinstance(self.source, Unsaved) and len(self._ids) > _MOST_VECTORS_HELD
            vectors = None if too_many else StoredVectors(self.source)
            self._scorer = self._scorer or Scorer(self.bundle, self._device, vectors)
            return self._scorer

    def withheld(self) -> str:
        if self._withheld is None:
            with self._lock:
                self._withheld = self._judge_drift()
        return self._withheld

    def drift(self) -> dict[str, str]:
        """A note on each input that is unlike the model's training data."""
        self.withheld()
        return self.source.setting("drift") or {}

    def explanation(self, applicant_id: str) -> Explanation | None:
        return self._explained.get(applicant_id)

    def caveat(self) -> str:
        return self.bundle.card.highlights_caveat

    def has_studied(self, applicant_id: str) -> bool:
        return applicant_id in self._explained

    def study(self, applicant_id: str) -> None:
        """Assess and explain one applicant now, ahead of the rest."""
        if self.has_studied(applicant_id):
            return
        (applicant,) = self.source.applicants([applicant_id])
        if not self.withheld() and not self._recall([applicant_id]):
            self._assess([applicant])
        (explanation,) = self.explain([applicant])
        with self._lock:
            self._explained[applicant_id] = explanation
            if len(self._explained) > _REMEMBERED_EXPLANATIONS:
                del self._explained[next(iter(self._explained))]

    def explain(
        self, applicants: Sequence[Applicant], passages: bool = True
    ) -> list[Explanation | None]:
        if not applicants or self.withheld():
            return [None] * len(applicants)
        return self.scorer().explain(applicants, passages)

    def so_far(self) -> Assessed:
        """Return what has been assessed, here or by an earlier run, without assessing anyone."""
        ids = self._roster.ids
        if reason := self.withheld():
            return Assessed(np.full(len(ids), np.nan), 0, [reason])
        self._recall_everyone()
        with self._noting:
            chances, notes = dict(self._chances), sorted(self._reasons)
        if self.bundle.card.strength == "weak":
            notes.append(self.bundle.card.verdict)
        return Assessed(
            np.array(list(map(chances.get, ids)), dtype=float),
            len(ids) - len(chances),
            [*notes, *self.drift().values(), *(self._scorer.notes if self._scorer else ())],
        )

    def is_nearly_done(self) -> bool:
        """Whether the rest takes only a moment, so that provisional flags would be a flicker."""
        return self.so_far().waiting <= (0 if self.bundle.slow else _A_MOMENT)

    def assess_the_rest(
        self, progress: Progress, *, gently: bool = False, for_readers: bool = False
    ) -> None:
        """Assess whoever has no stored assessment, and store each batch as it is done.

        `for_readers` stores explanations too: a committee's readers never hold the bundle.
        """
        progress("Starting the model", 0, 0)
        if self.withheld():
            return
        if for_readers and super().caveat() != self.caveat():
            self.source.set_setting(_CAVEAT, self.caveat())
        self._recall_everyone()
        sizes = (_GENTLE_BATCH, _GENTLE_SLOW_BATCH) if gently else (_BATCH, _SLOW_BATCH)
        total, waiting = len(self._roster.ids), self._in_turn()
        while True:
            with self._turn:
                if not (batch := self._next_batch(waiting, sizes[self.bundle.slow])):
                    break
                progress(STEP, len(self._chances), total)
                stored = self._recall(batch)  # another window may be at the same work
                applicants = self.source.applicants([id for id in batch if id not in stored])
                # A small batch is seen through, so that a pause throws nothing away.
                within = quiet if gently else _part_of(progress, len(self._chances), total)
                self._assess(applicants, within)
            if for_readers:
                self._share(applicants)
        if for_readers:
            self._share_the_rest(progress)

    def _in_turn(self) -> Iterator[str]:
        """The decided first, as only they can be flagged; then in an order that follows nothing.

        Files are often sorted by programme or outcome, and any part that is done should be like
        the whole.
        """
        ids = self._roster.ids
        outcomes = self._roster.outcomes.get(self.stage) or [None] * len(ids)
        places = {
            id: (outcome is None) << 32 | zlib.crc32(id.encode(errors="replace"))
            for id, outcome in zip(ids, outcomes, strict=True)
            if id not in self._chances
        }
        return iter(sorted(places, key=places.__getitem__))

    def _next_batch(self, waiting: Iterator[str], size: int) -> list[str]:
        first = [id for id in self.wanted if id in self._ids and id not in self._chances]
        rest = (id for id in waiting if id not in self._chances and id not in first)
        return list(islice(chain(first, rest), size))

    def _share_the_rest(self, progress: Progress) -> None:
        """For those assessed on screen, by a command, or before the workspace was a committee's."""
        missing = [
            id
            for batch in batches(self._roster.ids)
            for stored in [self.source.cached("explanation", self.digest, batch)]
            for id in batch
            if id not in stored and self._chances.get(id) is not None
        ]
        step = "Preparing highlights for readers"
        for batch in in_batches(missing, self.explained_at_once, step, progress):
            self._share(self.source.applicants(batch))

    def _share(self, applicants: Sequence[Applicant]) -> None:
        found = zip(applicants, self.explain(applicants), strict=True)
        explained = {each.id: _encode(weights) for each, weights in found if weights}
        self.source.put_cached("explanation", self.digest, explained, applicants)

    def _assess(self, applicants: Sequence[Applicant], progress: Progress = quiet) -> None:
        ids = (each.id for each in applicants)
        assessed = dict(zip(ids, self.scorer().assess(applicants, progress), strict=True))
        encoded = {id: _encode(assessment) for id, assessment in assessed.items()}
        self.source.put_cached("assessment", self.digest, encoded, applicants)
        self._note(assessed)

    def _recall_everyone(self) -> None:
        if not self._recalled:
            self._recall(None)
            self._recalled = True

    def _recall(self, ids: Sequence[str] | None) -> dict[str, Assessment]:
        stored = self.assessments(ids)
        self._note(stored)
        return stored

    def _note(self, assessed: dict[str, Assessment]) -> None:
        chances = {id: each.probability for id, each in assessed.items() if id in self._ids}
        reasons = {each.withheld for each in assessed.values()} - {""}
        with self._noting:
            self._chances |= chances
            self._reasons |= reasons

    def _judge_drift(self) -> str:
        key = f"{self.digest} {content_digest(self._roster)}"
        judged, reason = self.source.setting("familiarity") or ("", "")
        if judged != key:
            ids = sorted(self._roster.ids)  # so that the order of rows cannot change the answer
            sample = ids[:: len(ids) // _DRIFT_SAMPLE + 1]
            applicants = self.source.applicants(sample)
            reason = self.scorer().unfamiliar(applicants) or ""
            self.source.remember("drift", self.scorer().drift(applicants))
            self.source.remember("familiarity", [key, reason])
        return reason
