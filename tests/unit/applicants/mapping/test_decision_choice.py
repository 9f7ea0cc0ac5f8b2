"""The office's decision is found among its look-alikes, and its codes are read or asked about."""

import pytest

from reviewer_app.applicants.decision_words import word_key, word_meanings
from reviewer_app.applicants.mapping.edits import with_word
from reviewer_app.applicants.replies import reply_of


def table(**columns):
    rows = zip(*(cells.split("|") for cells in columns.values()), strict=True)
    headers = [header.replace("_", " ") for header in columns]
    return [["ID", "Essay", *headers], *([n, "Mine.", *row] for n, row in enumerate(rows))]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Admit": "Y|N", "Student_Decision": "Accept|"}, {"offer": "Admit"}),
        ({"Student_Decision": "Accept|Reject"}, {}),
        ({"Offered": "Y|Y", "Accepted": "Y|N"}, {"offer": "Offered"}),
        ({"Type": "Yes|No", "Final_Decision": "No|No"}, {"offer": "Final Decision"}),
        ({"Decision_Released": "Y|N", "Status": "Admit|Deny"}, {"offer": "Status"}),
        ({"Status": "Decided|Decided", "Decision_Most_Recent_Name": "Admit|Deny"}, None),
        ({"Student_Type": "T|F"}, {}),
        ({"Type": "T|F"}, {}),
        ({"Status": "0|0"}, {}),
        ({"Visa_Status": "Approved|Denied"}, {}),
        ({"Recommendation_1": "Y|N", "Recommendation": "Received|Missing"}, {}),
        ({"Selection": "Selected|Not selected"}, None),
        ({"Selection": "Biology|Law"}, {}),
        ({"Status_Reason": "Offer Made|Rejected"}, None),
        ({"Award_Status": "Awarded|Not awarded"}, None),
        ({"Scholarship_Decision": "Awarded|Denied", "Status": "Admit|Deny"}, None),
        ({"Review_Vote": "Strong|Weak", "Pipeline_stage": "Accepted|Not moving forward"}, None),
        ({"Offer_Text": "ABB|AAA", "Inst_Decision": "C|R"}, None),
        ({"Latest_Action": "Offer Admission|Deny Admission"}, None),
        ({"Accept?": "Y|N", "Admit": "Y|Y"}, None),
        ({"Type": "Award|Award"}, {}),
        ({"Awarded?": "Y|N"}, None),
        ({"Place_offered": "Yes|No"}, None),
        ({"Stage": "Admitted|Denied"}, None),
        ({"Recommendation": "Recommend|Recommend with doubts", "Decision": "Y|N"}, None),
        ({"admission": "Admit|Deny"}, {"offer": "admission"}),
        ({"PROG_STATUS": "AD|CN", "PROG_ACTION": "ADMT|DENY"}, {"offer": "PROG ACTION"}),
        ({"SL": "checked|", "AR": "Recommended|"}, {"shortlist": "SL", "recommendation": "AR"}),
    ],
)
def test_the_column(read, columns, expected):
    last = {"offer": list(columns)[-1].replace("_", " ")}
    assert read(table(**columns)).columns.decisions == (last if expected is None else expected)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Admit/Decline|Admit - EA|WL Admit|Admit with Scholarship|Defer/Admit", "yes " * 5),
        ("Offer declined|Accepted from waitlist|Conditional offer|Deposit Paid|✓", "yes " * 5),
        ("Withdrew After Acceptance|Withdrew Before Acceptance|W/L", "yes withdrawn waitlist"),
        ("Deny - RD|Waitlist/Deny|Reject (course full)", "no no no"),
        ("Waitlist/Accept|Waitlist/Withdraw|Deferred to RD", "waitlist withdrawn None"),
        ("CF|UI|U|REJ|RBD", "yes yes yes no no"),
        ("ADMT|MATR|DENY|WAIT|APPL", "yes yes no waitlist None"),
        ("AT|AD|DN|WA", "yes yes no waitlist"),
        ("Deny/Defer|Admit - Rescinded|Offer withdrawn|Waitlist Offer|Declined", "? " * 5),
        (
            "CF - Conditional Firm|Admit - Dean's Prize|Admit, no aid|Withdrew after admit",
            "yes " * 4,
        ),
        ("Deny from waitlist|Not admitted - incomplete|Deny, no interview", "no no no"),
        ("New|Accepted|Declined|Completed", "None yes no ?"),
        ("Offer - interview|Deny - appeal|Presumptive admit|X|✓", "? ? ? ? yes"),
        ("U|AD|Admit pending review|Not yet admitted", "? ? ? ?"),
    ],
)
def test_the_codes(words, expected):
    meanings = word_meanings({}, words.split("|"))
    assert [str(meanings.get(word_key(word), "?")) for word in words.split("|")] == expected.split()


def outcomes(cohort):
    return [each.decisions["offer"] for each in cohort.applicants]


def test_a_box_for_each_outcome_makes_one_decision(read, refusal):
    boxes = table(Admitted="x|||x|", Rejected="|x|||", Waitlisted="||x|x|")
    cohort = read(boxes)
    assert outcomes(cohort) == ["yes", "no", "waitlist", "yes", None]
    assert outcomes(read(boxes, cohort.columns)) == outcomes(cohort)
    assert cohort.headings["Rejected"] == "decision"
    assert "“Admitted/Rejected”" in refusal(table(Admitted="x", Rejected="x"))


def test_an_empty_box_is_a_no_only_if_the_office_says_so(read):
    guessed = read(table(Admitted="checked|"))
    assert outcomes(guessed) == ["yes", None]
    assert "not ticked" in guessed.problems[0].message
    columns = with_word("", "no", guessed.columns)
    assert outcomes(read(table(Admitted="checked|"), columns)) == ["yes", "no"]
    assert outcomes(read(table(Admitted="Yes|No|"), columns)) == ["yes", "no", None]


@pytest.mark.parametrize("reply", [{"Student_Decision": "Accept|Reject|"}, {"Accepted": "Y|N|"}])
def test_the_applicant_s_reply_is_kept_apart(read, reply):
    cohort = read(table(Offered="Y|Y|N", **reply))
    replies = [reply_of(each, "offer", cohort.columns) for each in cohort.applicants]
    assert (outcomes(cohort), replies) == (["yes", "yes", "no"], ["accepted", "declined", None])
    assert cohort.problems == []


def test_only_the_word_that_cannot_be_read_is_asked_about(refusal):
    message = refusal(table(Application_Status="Admit - EA|Deny/Defer|Deny - RD"))
    assert "“Deny/Defer” is not a known decision word." in message


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["ID", "GPA", "Bin"], [1, 3, "Admit"]], "If “Bin” is the office's"),
        ([["ID", "Foo", "Decision"], [1, "x", "Admit"]], "No column is read as an input"),
        ([["ID", "GPA", "Essay", "Decision"], [1, "", "", ""]], "Every input of every applicant"),
    ],
)
def test_what_is_not_found_is_said(read, rows, expected):
    [problem] = read(rows).problems
    assert expected in problem.message
