"""Which applicants a model may learn from, and which member may see each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from reviewer_app.applicants.cohort import Cohort, fingerprint, passages_of
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.errors import InputError
from reviewer_app.model.folds import folds_of
from reviewer_app.records import Applicant, as_label

FOLDS = 5
FEWEST_DECISIONS = 50
FEWEST_OF_A_KIND = 10
_SHORTEST_COPY = 200  # characters; two people can well have the same grades or a short answer
_MOST_COPIES = 5
_SHARED_IN_A_COPY = 0.7


@dataclass(frozen=True)
class Examples:
    columns: ColumnMap
    stage: str
    salt: str
    applicants: Sequence[Applicant]
    labels: np.ndarray  # [applicants] of 1 and 0
    folds: np.ndarray  # [applicants]: the member that scores each
    barred: np.ndarray  # [applicants, FOLDS]: members that score the applicant or a copy of them
    notes: tuple[str, ...]

    def rows_for(self, member: int) -> np.ndarray:
        """Return the applicants whose decisions this member may see."""
        return np.flatnonzero(~self.barred[:, member])


def choose_examples(cohort: Cohort, stage: str | None, seed: int) -> Examples:
    columns, everyone = cohort.columns, cohort.applicants
    stage = _choose_stage(columns, stage)
    if not columns.inputs:
        raise InputError(
            "There is nothing to learn from: no column is read as essays, entries, grades, numbers "
            "or categories. Name those columns in a column map."
        )
    salt = f"second-reader-{seed}"
    folds = folds_of((applicant.id for applicant in everyone), salt, FOLDS)
    person = _people(everyone, columns)
    barred = np.zeros((len(everyone), FOLDS), bool)
    barred[person, folds] = True

    # In the order of their IDs, so that the order of the rows makes no difference.
    decided = sorted(
        (
            row
            for row, each in enumerate(everyone)
            if as_label(each.decisions.get(stage)) is not None
        ),
        key=lambda row: everyone[row].id,
    )
    rows = np.array(list({person[row]: row for row in decided}.values()), np.int64)
    labels = np.array([as_label(everyone[row].decisions[stage]) for row in rows], np.int64)
    _check_enough(labels, barred[person[rows]], columns.decisions[stage])
    copies = len(decided) - len(rows)
    notes = (f"Duplicate records left out of training: {copies:,}.",) if copies else ()
    applicants = [everyone[row] for row in rows]
    return Examples(
        columns, stage, salt, applicants, labels, folds[rows], barred[person[rows]], notes
    )


def _choose_stage(columns: ColumnMap, stage: str | None) -> str:
    if not columns.decisions:
        raise InputError(
            "These files have no decisions to learn from. Add the file of decisions, or name "
            "their column under [decisions] in a column map."
        )
    if stage is not None and stage not in columns.decisions:
        raise InputError(
            f"There is no stage “{stage}”. Choose one of: {', '.join(columns.stages)}."
        )
    return stage or columns.stages[-1]


def _check_enough(labels: np.ndarray, barred: np.ndarray, column: str) -> None:
    yes, no = int(labels.sum()), int((1 - labels).sum())
    if len(labels) and not min(yes, no):
        raise InputError(
            f"Every decision in “{column}” is a {'yes' if yes else 'no'}, and a model has to see "
            "both kinds. Add the applicants who were decided the other way."
        )
    varied = all(len(set(labels[~unseen])) == 2 for unseen in barred.T)
    if len(labels) < FEWEST_DECISIONS or min(yes, no) < FEWEST_OF_A_KIND or not varied:
        raise InputError(
            f"“{column}” has too few decisions to train on: {yes} yes and {no} no. Training needs "
            f"at least {FEWEST_DECISIONS}, with {FEWEST_OF_A_KIND} of each kind, and several "
            "hundred for a useful model. Add decided applicants, such as last cycle's."
        )


def _people(applicants: Sequence[Applicant], columns: ColumnMap) -> np.ndarray:
    """Return a number for each record, the same for records that are copies of one another."""
    pieces = [_pieces(applicant, columns) for applicant in applicants]
    sizes = np.array([sum(found.values()) / 2 for found in pieces])
    users = Counter(piece for found in pieces for piece in found)
    places = {piece: place for place, piece in enumerate(users)}
    cells = [
        (row, places[piece], size)
        for row, found in enumerate(pieces)
        for piece, size in found.items()
        if 1 < users[piece] <= _MOST_COPIES and sizes[row] >= _SHORTEST_COPY
    ]
    rows, shared, lengths = np.array(cells, np.int64).reshape(-1, 3).T
    held = sparse.csr_array((lengths, (rows, shared)), shape=(len(pieces), len(places)))
    overlap = (held @ (held > 0).T).tocoo()
    larger = np.maximum(sizes[overlap.row], sizes[overlap.col])
    overlap.data = overlap.data >= _SHARED_IN_A_COPY * larger
    overlap.eliminate_zeros()
    return connected_components(overlap, directed=False)[1]


def _pieces(applicant: Applicant, columns: ColumnMap) -> dict[int, int]:
    """Return the length of each passage and of the whole, by hash."""
    texts = (
        applicant.fields[field][start:end] for field, start, end in passages_of(applicant, columns)
    )
    pieces = {hash(text): len(text) for text in texts}
    return {hash(fingerprint(applicant)): sum(pieces.values()), **pieces}
