"""Only what is known to be submitted for judging becomes an input. The headings are made up."""

import pytest

from reviewer_app.applicants.column_map import INPUT_ROLES, ColumnMap
from reviewer_app.applicants.headings.recognising import recognised_role
from reviewer_app.applicants.mapping.refused_inputs import refused_inputs

PROSE = "I have wanted to build bridges ever since I watched one go up beside our town's old ford."
CELLS = {
    "numbers": ["3.9", "3.1", "3.5"],
    "grades": ["A*AA", "AAB", "BBC"],
    "entries": ["Captain, Hockey; Editor, Gazette", "Treasurer, Chess Club"],
    "categories": ["Law", "Physics"],
    "essays": [PROSE],
    "ratings": ["4", "2", "5"],
    "context": ["She adds to every discussion, and I am glad to recommend her."],
}
KNOWN = {
    "numbers": """High School GPA|School 1 GPA|UC Weighted Capped GPA|EXT_GPA|SORHSCH_GPA|hsgpa
        |TargetX_SRMb__High_School_GPA__c|Contact: Unweighted GPA|GPA (Applicant) (Contact)
        |What is your current GPA (out of 4.0)?|Your GPA? Leave blank if you have none.|Class Rank
        |Class XII Percentage|Grade 12 Average|work_exp|Volunteer Hours|SAT/ACT|gre_verbal|LSAT
        |SAT Evidence-Based Reading and Writing|IELTS Overall Band|UCAS Tariff Points|IB Total
        |Evaluations - SAT Total|G.P.A.|Pre-req GPA|Middle School GPA|Direct Patient Care Hours""",
    "grades": """Predicted|A Level Grades|GCSEs|H2 Mathematics|Degree Classification|Grades
        |List your A level subjects and predicted grades|Year 12 Results""",
    "entries": """Leadership|Honors and Awards|What leadership roles have you held?|Publications
        |List your leadership roles and activities, one to a line|Extracurriculars__c""",
    "categories": """Intended Major|ACAD_PROG|SARADAP_MAJR_CODE_1|hed__Applying_To__c|CAP_MCRC
        |Course Code|Which program are you applying for? - Selected Choice|Program Type|Major(s)
        |Which strand are you applying for?|Plan|School/College""",
    "essays": """Personal Statement (max 500 words)|PIQ 1|Personal Comments|Why Us Essay|Why Folio?
        |Career Goals|Tell us about a time you showed faith in a team mate|Why medicine?
        |Describe a challenge you faced, whether related to race, family or anything else
        |How have your qualifications and studies helped you to prepare for this course?
        |What does success mean to you?|If you could teach a class, what would it be?
        |What would you change about your town?|Describe a race you did not win|Folio Supplement
        |Why have you applied to the summer school?|Tell us about a time you repaired a kiln""",
    "ratings": "Academic Rating|Reader 1 Score|Panel Score|Essay Score|Overall Score",
    "context": "Reference|Teacher Recommendation|Extenuating Circumstances|School 1 Name",
}
# Cells that would fit an input, under headings that nothing accounts for.
UNKNOWN = {
    "numbers": """First Year GPA|Term GPA|Final GPA|SHRLGPA_GPA|School Average GPA|HS Avg SAT
        |Minimum GPA|Sibling GPA|Adversity Score|SIMD Percentile|Merit Award|Leadership|Score
        |Waitlist Rank|Course Fee|Essay Word Count|Semester 1 Average|Zephyr Points
        |Points - What was your SAT score?|School GCSE Average|Award Year|Years of Service
        |Parent 1 - GPA|First Year - GPA|Reader: SAT Total|College - GPA|Average SAT|Rank""",
    "grades": """Offer Grades|Conditions of Entry Grades|Confirmation Results|Reader Grade
        |First Year Results|Graduating Degree Class""",
    "categories": """Admitted Program|Parent Degree|Housing Choice|Matriculation Term|Meal Plan
        |Faculty Advisor|Access Programme|First Language|Military Experience|Award Type|Honors""",
    "essays": """Col7|Q5|Text|Denial Reason|Admissions Summary|Disadvantaged Essay|Essay Feedback
        |Bank Statement|Care Experience|School Statement|Why Denied|Why did you decline our offer?
        |What do your parents or guardians do for a living?|Why do you need this scholarship?
        |Describe your experience of being a Traveller|Describe your experience with the courts
        |Describe any challenges that affected your grades|How will you fund your studies?
        |Describe a time when your health affected your studies|Why did you leave your last school?
        |Is there anything else you would like us to know?|What are the applicant's strengths?
        |Feedback - Why do you want to study here?|Why did you change schools?|Why Deferred
        |What is your mother's career?|Describe the applicant's leadership|Appeal Essay""",
}


def pairs(lists):
    return [(role, each.strip()) for role, text in lists.items() for each in text.split("|")]


def role_of(read, header, *cells):
    return read([["Applicant ID", header], *enumerate(cells)]).headings[header]


def test_known_headings_get_their_roles():
    got = [(recognised_role(header, CELLS[role]), header) for role, header in pairs(KNOWN)]
    assert got == pairs(KNOWN)


def test_a_heading_with_a_word_unaccounted_for_is_no_input():
    inputs = [h for role, h in pairs(UNKNOWN) if recognised_role(h, CELLS[role]) in INPUT_ROLES]
    assert inputs == []


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Personal Statement", ["Received", "Missing"]),
        ("Essay", ["a_essay.pdf", "b_essay.pdf"]),
        ("Essay", ["4", "3"]),
        ("Essay", ["Strong", "Fair", "Weak"] * 5),
        ("SAT", ["Y", "N"]),
        ("SAT", ["1", "0", "1"]),
        ("ACT", ["2026-10-01", "2026-11-03"]),
        ("Grade", ["11", "12"]),
        ("Grade", ["A", "B"]),
        ("Plan", ["Early Decision", "Regular"]),
        ("School", ["Academy of Science", "Arts High"]),
        ("Category", ["Recruited athlete", "Legacy"]),
        ("Awards", ["Dean's Scholarship", "State Grant"]),
        (
            "Describe a challenge you faced",
            ["I was diagnosed with epilepsy when I was twelve years old."],
        ),
        (
            "Why this course?",
            ["The applicant gives no clear reason for it at any point in the file."],
        ),
        ("Why this course?", ["Friends", "Ranking"]),
    ],
)
def test_cells_must_fit_their_heading(header, cells):
    assert recognised_role(header, cells) not in INPUT_ROLES


@pytest.mark.parametrize(
    ("header", "cell", "role"),
    [
        ("Personal Statement", "Short.", "essays"),
        ("Results", "Art: A; Maths: B", "grades"),
        ("Rank", "4/207", "numbers"),
        ("High School", "Hill College", "groups"),
        ("POLAR4 Quintile", "2", "groups"),
        ("Q9", "Female", "groups"),
        ("Field 3", "M", "groups"),
        ("Full Name", "Ann Lim", "name"),
        ("Reviewer", "Kim", "reader"),
        ("Reader Comments", PROSE, "waiting"),
        ("Disability statement", PROSE * 2, "waiting"),
        ("Email", "a@example.org", "waiting"),
        ("Model decision", "Yes", "waiting"),
        ("Passport Number", "X123", "waiting"),
    ],
)
def test_roles(read, header, cell, role):
    assert role_of(read, header, cell) == role


def test_a_question_with_a_strange_word_must_have_been_answered_by_most():
    question = "Tell us about a time you were rusticated"
    assert [recognised_role(question, [PROSE], filled) for filled in (0.1, 1)] == [None, "essays"]


PROOFS = {
    "entries": [f"Captain, Chess Club ({n} years); Volunteer, Food Bank" for n in range(8)],
    "categories": ["Biology", "MSc Data Science"] * 4,
    "essays": [f"{PROSE * 3} That was {n} years ago." for n in range(8)],
}


@pytest.mark.parametrize(
    ("role", "header"),
    pairs(
        {
            "entries": "Interests|Resume Text|Teams, Clubs and Talents|Scholastic Honors",
            "categories": "Pick your track|Intended course of study or trade",
            "essays": "Leadership story|Insight Response 3|What would you do with a free year?",
        }
    ),
)
def test_cells_can_prove_an_input_under_a_harmless_heading(role, header):
    assert recognised_role(header, PROOFS[role]) == role
    assert recognised_role(header, PROOFS[role], filled=0.2) is None
    assert recognised_role(header, [f"Remark {n}" for n in range(8)]) is None


@pytest.mark.parametrize(
    ("role", "header"),
    pairs(
        {
            "entries": "Mosque Activities|Parent Jobs|Clubs joined here|Who can speak for you?",
            "categories": "Assigned Lab|Failed Course|Current Major|Teacher Subject|Read By",
            "essays": """Diversity Statement|Additional Statement|Life Story|Response|Q5
            |End of Program Reflection|What has been hard for you this year?
            |How long have you known them and in what role?""",
        }
    ),
)
def test_no_cells_prove_what_is_private_or_another_s_or_later(role, header):
    assert recognised_role(header, PROOFS[role]) is None


def test_a_term_that_only_some_have_is_not_shown(read):
    assert role_of(read, "Admit Term", "Fall", "Fall") == "context"
    assert role_of(read, "Admit Term", "Fall", "") == "waiting"


def test_a_college_gpa_is_an_input_only_if_it_cannot_have_come_after_entry(read):
    assert role_of(read, "College GPA", "3.1", "3.4") == "numbers"
    assert role_of(read, "College GPA", "3.1", "") == "waiting"
    assert read([["ID", "HS GPA", "College GPA"], [1, 3, 3]]).columns.inputs == ("HS GPA",)


def test_a_programme_that_hardly_any_two_share_is_not_compared_within(read):
    columns = read([["ID", "Major"], *([n, f"Topic {n}"] for n in range(30))]).columns
    assert (columns.categories, columns.compare_within) == (("Major",), ())


def test_a_map_s_suspect_input_is_kept_and_reported_unless_it_is_trusted(read):
    rows = [["ID", "GPA", "Adversity Score", "Zephyr"], [1, 3, 80, 2]]
    inputs = ("GPA", "Adversity Score", "Zephyr")
    cohort = read(rows, ColumnMap("ID", numbers=inputs))
    assert cohort.columns.inputs == inputs
    assert [problem.column for problem in cohort.problems] == ["Adversity Score"]
    assert read(rows, ColumnMap("ID", numbers=inputs, trusted=inputs)).problems == []


def test_each_number_gets_its_own_scale_column_and_the_programme_is_compared_within(read):
    header = ["ID", "Second Choice Major", "Major", "School 1 GPA", "School 2 GPA", "SAT"]
    header += ["School 2 GPA Scale", "School 1 GPA Scale"]
    columns = read([header, [1, "Art", "Law", 3.5, 80, 1400, 100, 4]]).columns
    assert columns.scale_columns == {f"School {n} GPA": f"School {n} GPA Scale" for n in (1, 2)}
    assert columns.compare_within == ("Major",)


def test_an_older_map_s_inputs_are_judged_by_the_same_rules():
    columns = ColumnMap(
        "ID",
        essays=("Essay", "Reference", "Denial Reason", "Q3"),
        entries=("Posts", "Activity"),
        numbers=("GPA", "GPA Scale", "Panel Score", "Adversity Score", "Zephyr"),
        trusted=("Zephyr",),
        prompts={"Q3": "Why this course?"},
        parts={"Posts": ("Role #", "Club #"), "Activity": ("Activity # Role", "Activity # Faith")},
    )
    samples = {"Reference": CELLS["context"], "Adversity Score": ["80"]}
    assert {each.field: each.role for each in refused_inputs(columns, samples)} == {
        "GPA Scale": "waiting",
        "Panel Score": "ratings",
        "Adversity Score": "groups",
        "Activity": "waiting",
        "Reference": "context",
        "Denial Reason": "waiting",
    }
