"""From a cycle's applicants to the pool that flags are found in. The long part of every job."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.roster import Roster
from reviewer_app.core.progress import Progress, in_batches
from reviewer_app.core.settings import Weights
from reviewer_app.flags.pool import Pool
from reviewer_app.flags.similarity import profiles
from reviewer_app.flags.similarity.neighbours import Nearest
from reviewer_app.flags.similarity.space import Space, build_space
from reviewer_app.review.analysis.assessor import Assessed, Assessor
from reviewer_app.review.analysis.decided import Decided
from reviewer_app.review.analysis.doubtful_inputs import DoubtfulInput, compared_columns
from reviewer_app.review.analysis.source import Source
from reviewer_app.review.analysis.stored_neighbours import neighbours_of


@dataclass(frozen=True, eq=False)
class Analysis:
    """All that depends on what applicants submitted, and nothing that depends on decisions."""

    columns: ColumnMap
    space: Space
    nearest: Nearest
    probability: np.ndarray
    model_stage: str | None
    notes: Sequence[str]
    waiting: int = 0  # applicants whom the model had yet to assess, so that flags are provisional
    doubts: Sequence[DoubtfulInput] = ()

    def with_assessed(self, assessed: Assessed) -> Analysis:
        return replace(self, **assessed._asdict())

    def pool(self, roster: Roster, decided: Decided, changed: int = 0) -> Pool:
        return Pool(
            ids=roster.ids,
            decisions=decided.decisions,
            statuses=decided.statuses,
            probability=self.probability,
            model_stage=self.model_stage,
            space=self.space,
            nearest=self.nearest,
            readers=roster.readers,
            labels=roster.labels,
            columns=self.columns,
            changed=changed,
        )


def analyse(
    source: Source,
    roster: Roster,
    columns: ColumnMap,
    assessor: Assessor | None,
    weights: Weights,
    progress: Progress,
    doubts: Sequence[DoubtfulInput],
    *,
    wait_for_model: bool = True,
) -> Analysis:
    """Work out what the source does not hold already, and leave it there for next time."""
    columns = compared_columns(columns, [each.field for each in doubts if each.left_out])
    described = profiles_of(source, roster.ids, columns, progress)
    space = build_space(described, roster.ids, roster.labels, columns, weights)
    near = neighbours_of(source, roster, space, progress)
    alone = Analysis(columns, space, near, np.full(len(roster.ids), np.nan), None, (), 0, doubts)
    if assessor is None:
        return alone
    progress("Starting the model", 0, 0)
    if wait_for_model or assessor.is_nearly_done():
        assessor.assess_the_rest(progress)
    return replace(alone, model_stage=assessor.stage).with_assessed(assessor.so_far())


def _describer(columns: ColumnMap) -> str:
    parts = profiles.VERSION, columns.input_roles, columns.scales, columns.scale_columns
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]


def profiles_of(
    source: Source, ids: Sequence[str], columns: ColumnMap, progress: Progress, keep: bool = True
) -> list[bytes]:
    made_by = _describer(columns)
    known = source.cached("profile", made_by)
    missing = [id for id in ids if id not in known]
    for batch in in_batches(missing, 1000, "Describing applicants", progress):
        applicants = source.applicants(batch)
        described = dict(zip(batch, profiles.describe(applicants, columns), strict=True))
        if keep:
            source.put_cached("profile", made_by, described, applicants)
        known |= described
    return [known[id] for id in ids]
