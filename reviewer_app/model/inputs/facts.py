"""What the direct paths read of grades, numbers and categories."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.values.facts import value_of
from reviewer_app.applicants.values.gaps import best_of, same_measures
from reviewer_app.model.bundle import Layout, Scale
from reviewer_app.text.normalise import label_key

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Facts:
    measures: np.ndarray  # [applicants, len(Layout.facts)], scaled; nan where blank
    labels: np.ndarray  # [applicants, len(Layout.slots)]: 1 + the place in Layout.labels, or 0


def prepare_facts(rows: Sequence[Fields], columns: ColumnMap, layout: Layout) -> Facts:
    measures = measure_table(
        [measures_of(row, columns, layout.labels) for row in rows], layout.facts
    )
    return Facts(scaled(measures, layout.facts.values()), label_table(rows, layout))


def label_table(rows: Sequence[Fields], layout: Layout) -> np.ndarray:
    number = {label: place for place, label in enumerate(layout.labels, 1)}
    labels = [[number.get(label_of(row, slot), 0) for slot in layout.slots] for row in rows]
    return np.array(labels, np.int64).reshape(len(rows), len(layout.slots))


def all_measures(facts: Facts, shapes: np.ndarray, layout: Layout) -> np.ndarray:
    """Return the facts' measures and the shapes [applicants, fields, measures], side by side."""
    flat = shapes.reshape(len(facts.labels), -1)[:, : len(layout.shapes)]
    return np.hstack([facts.measures, scaled(flat, layout.shapes)])


def measures_of(
    fields: Fields, columns: ColumnMap, sizes: Mapping[str, int] | None = None
) -> dict[str, float]:
    """Return an applicant's numbers and what their grades come to, by name.

    With `sizes`, also how common each of their categories is: all that is known of a rare one.
    """
    measures = {group[0]: best_of(fields, group, columns) for group in same_measures(columns)}
    if sizes:
        measures |= {f"{f}/size": sizes.get(label_of(fields, (f,)), 0) for f in columns.categories}
    for field in columns.grades:
        value = value_of(fields, field, columns)
        if points := value.points:
            measures[f"{field}/mean"] = value.number
            measures[f"{field}/best"] = max(points)
            measures[f"{field}/worst"] = min(points)
            measures[f"{field}/count"] = len(points)
        for grade in value.grades:
            if grade.points is None:  # on no known scale, so each grade counts by itself
                name = f"{field}/grade/{label_key(grade.grade)}"
                measures[name] = measures.get(name, 0) + 1
            else:
                measures[f"{field}/subject/{label_key(grade.subject)}"] = grade.points
    return measures


def measure_table(measures: Sequence[Mapping[str, float]], names: Iterable[str]) -> np.ndarray:
    """pandas takes longer at the size of a batch, and a quarter of a second to load."""
    wanted = list(names)
    table = [[row.get(name, np.nan) for name in wanted] for row in measures]
    return np.array(table, np.float64).reshape(len(measures), len(wanted))


def label_of(fields: Fields, slot: Sequence[str]) -> str:
    return "\n".join(f"{field}={label_key(fields.get(field, ''))}" for field in slot)


def scaled(table: np.ndarray, scales: Iterable[Scale]) -> np.ndarray:
    scores = np.empty(table.shape, np.float32)
    for place, scale in enumerate(scales):
        scores[:, place] = np.interp(table[:, place], scale.values, scale.scores)
    scores[np.isnan(table)] = np.nan
    return scores
