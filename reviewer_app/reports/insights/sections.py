"""Every insight on a cycle, in the order in which the window and the packs show them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewer_app.flags.pool import Pool
from reviewer_app.progress import Progress, quiet
from reviewer_app.records import Decision
from reviewer_app.reports.insights.insight import Section
from reviewer_app.reports.insights.overview import agreement_insight, consistency_insight


@dataclass(frozen=True, eq=False)
class Evidence:
    pool: Pool
    stage: str
    flagged_rows: Sequence[int] | np.ndarray
    reader_decisions: Sequence[Decision]


def sections(evidence: Evidence, progress: Progress = quiet) -> list[Section]:
    pool, stage = evidence.pool, evidence.stage
    progress("Working out the figures", 0, 0)
    return [Section("Overview", [consistency_insight(pool), agreement_insight(pool, stage)])]
