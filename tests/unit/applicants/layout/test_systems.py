"""Exports as forms and record systems give them. All people are fictional."""

import pytest

from reviewer_app.applicants.column_map import ColumnMap
from tests.unit.applicants.files import workbook

ESSAY = "I repaired the town clock with my uncle one winter, and it taught me to measure twice."
QUALTRICS = [
    ["StartDate", "Status", "ResponseId", "Q1", "Q2", "Q3"],
    ["Start Date", "Response Type", "Response ID", "GPA", "Why this course?", "Your religion"],
    [f'{{"ImportId":"{code}"}}' for code in ("startDate", "status", "_recordId", "1", "2", "3")],
    ["2026-11-01 10:00:00", "0", "R_1a", "3.9", ESSAY, "Sikh"],
]
FORM = [
    ["Timestamp", "Email Address", "Full name", "What is your GPA?", "Decision"],
    ["2026/11/01 9:10:00 AM", "ada@example.org", "Ada Marlowick", "3.90", "Admit"],
    ["2026/11/02 9:11:00 AM", "bo@example.org", "Bo Tennerby", "3.2", "Deny"],
]


@pytest.mark.parametrize(
    "files", [{"a.csv": QUALTRICS}, {"a.xlsx": workbook({"S": [*QUALTRICS[:2], QUALTRICS[3]]})}]
)
def test_qualtrics_questions_are_the_headings(read, files):
    cohort = read(files)
    assert [each.id for each in cohort.applicants] == ["R_1a"]
    assert (cohort.columns.inputs, cohort.columns.decisions) == (("GPA", "Why this course?"), {})
    assert cohort.columns.groups == ("Your religion",)


def test_a_map_may_still_name_qualtrics_codes(read):
    [applicant] = read(QUALTRICS, ColumnMap("ResponseId", essays=("Q2",))).applicants
    assert applicant.fields["Q2"] == ESSAY


def test_salesforce_s_workbook_is_a_web_page(read, refusal):
    page = (
        '<head><META charset="UTF-8"></head><table><tr><th>Application: Application ID</th>'
        "<th>Personal_Statement__c</th></tr><tr><td>007</td><td>R&amp;D.<br>It&#39;s fun.</td></tr>"
    )
    [applicant] = read({"a.xls": f"{page}</table>"}).applicants
    assert (applicant.id, *applicant.fields.values()) == ("007", "R&D.\nIt's fun.")
    assert "ends inside a row" in refusal({"a.xls": page[:-20]})


def test_survey_monkey_s_second_row_names_the_parts(read):
    rows = [
        ["Respondent ID", "Collector ID", "Test scores", "", "Why this course?"],
        ["", "", "SAT", "ACT", "Open-Ended Response"],
        ["1141", "42", "1400", "31", ESSAY],
    ]
    inputs = ("Test scores - SAT", "Test scores - ACT", "Why this course?")
    assert read(rows).columns.inputs == inputs


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Entry term", "UCAS ID (Applicant) (Contact)"], ["Autumn", "16001"]], "16001"),
        ([["Reference", "Personal ID"], [ESSAY, "19390"]], "19390"),
        ([["Student ID", "Response ID"], ["", "R_1"]], "R_1"),
        ([["SARADAP_APPL_NO", "SPRIDEN_ID"], ["1", "B007"]], "B007"),
        ([["EMPLID", "ADM_APPL_NBR"], ["7", "41"], ["7", "42"]], "41"),
        ([["Matric", "Essay"], ["U1", "Mine."]], "U1"),
        (FORM, "ada@example.org"),
    ],
)
def test_the_id(read, rows, expected):
    assert read(rows).applicants[0].id == expected


@pytest.mark.parametrize("dropped", [{1}, {0, 1, 2}])
def test_a_made_id_survives_a_later_export(read, dropped):
    def export(*rows):
        return [[cell for at, cell in enumerate(row) if at not in dropped] for row in rows]

    first = read(export(*FORM))
    newcomer = ["11/3/2026 9:00", "cy@example.org", "Cy Vale", "2.8", "Deny"]
    later = export(FORM[0], newcomer, FORM[2], ["11/1/2026 9:10", *FORM[1][1:3], "3.9", "Deny"])
    ada, bo = (each.id for each in first.applicants)
    for options in ({}, {"known": first.columns}, {"columns": first.columns}):
        assert [each.id for each in read(later, **options).applicants[1:]] == [bo, ada]
    assert "was made from" in first.problems[0].message


def test_salesforce_s_application_name_is_its_number(read):
    rows = [["Application: Application Name", "GPA"], ["APP-0001", 3.1], ["APP-0002", 3.4]]
    assert [each.id for each in read(rows).applicants] == ["APP-0001", "APP-0002"]


def test_a_column_of_amounts_is_not_suspected_of_being_the_id(read):
    rows = [["Applicant", "GPA", "SAI"], ["Ann Lim", 3.1, 21000], ["Bo Tan", 3.4, 48000]]
    assert [each.name for each in read(rows).applicants] == ["Ann Lim", "Bo Tan"]


def test_a_test_score_with_a_thousands_mark_is_no_decimal(read):
    cohort = read([["ID", "SAT Total", "Abitur"], [1, "1.270", "1.300"], [2, "1,400", "2.100"]])
    assert [list(each.fields.values()) for each in cohort.applicants] == [
        ["1270", "1.3"],
        ["1400", "2.1"],
    ]
    assert not any(problem.column for problem in cohort.problems)


def test_no_id_is_made_for_a_workspace_that_has_real_ones(refusal):
    assert "no column of applicant IDs" in refusal(FORM, known=ColumnMap("Applicant ID"))
