import pytest

from reviewer_app.applicants.cohort import Cohort, Document
from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.records import Applicant, Outcome
from reviewer_app.workspace.opening import open_workspace


@pytest.fixture
def cohort():
    columns = ColumnMap(
        id="ID",
        name="Name",
        essays=("PIQ1",),
        categories=("Course",),
        reader="Reader",
        decisions={"offer": "Type"},
    )
    rows = [
        ("007", "Zoë Quarrington", "I rebuilt a xylophonic loom.", "Law", Outcome.YES),
        ("008", "Wei Ming", "我喜欢机器人比赛。The robotics club won.", "Art", Outcome.NO),
        ("NA", "Ada Brook", "Our club studied robotics: 100% of it, AND more.", "Law", None),
    ]
    applicants = [
        Applicant(id_, name, {"PIQ1": essay, "Course": course}, {"offer": outcome}, "R1")
        for id_, name, essay, course, outcome in rows
    ]
    document = Document("007", "PIQ1", "007.txt", b"marzipanatelier original")
    return Cohort(columns, applicants, documents=[document])


@pytest.fixture
def location(tmp_path):
    return str(tmp_path / "cycle #1?.secondreader")


@pytest.fixture
def store(location, cohort):
    with open_workspace(location, person="ann", create=True) as opened:
        opened.import_cohort(cohort)
        yield opened
