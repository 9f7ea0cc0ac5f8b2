"""Invent the sample's applicants, and the decisions of readers who are not quite consistent."""

import random
from collections.abc import Sequence
from typing import Any

from resources.sample.essays import Storyteller, Writer, choose_wording, load_material

SIZE = 600
H2_POINTS = {"A": 20, "B": 17.5, "C": 15, "D": 12.5, "E": 10}
O_GRADES = ("A1", "A2", "B3", "B4", "C5", "C6")
O_SUBJECTS = ("English", "Mathematics", "Additional Mathematics", "Physics", "Chemistry")
O_ELECTIVES = ("Biology", "Geography", "History", "Literature")
LEVELS = ("School", "School", "Zonal", "National", "International")
# Each stage's column, its word for yes, and the merit that it takes.
STAGES = (("SL", "Shortlisted", -0.55), ("AR", "Recommended", -0.05), ("OF", "Offered", 0.2))
UNDECIDED_EVERY = 15
REVERSED = 14
WAITLISTED = 10
WITHDRAWN = 5

Row = dict[str, str]


def invent_applicants(seed: int) -> list[Row]:
    rng = random.Random(seed)
    people = load_material("people")
    storyteller = Storyteller(rng)
    applicants = []
    for name, gender in _names(rng, people):
        inputs, merit = _application(rng, people, storyteller)
        row = {
            "Name": name,
            "High School": rng.choice(people["schools"]),
            "Programme": inputs.pop("Programme"),
            "Gender": gender,
            **inputs,
            "Reader": rng.choice(list(people["leniency"])),
        }
        applicants.append((row, merit))
    # The first to be invented had the pick of the stories, and would otherwise fill the top.
    rng.shuffle(applicants)
    rows = [row for row, _ in applicants]
    merits = [merit for _, merit in applicants]
    _decide(rng, rows, merits, people["leniency"])
    _add_duplicate(rows, merits, people["leniency"])
    return [{"Applicant ID": f"SAMPLE-{n:03d}", **row} for n, row in enumerate(rows, start=1)]


def _names(rng: random.Random, people: dict[str, Any]) -> list[tuple[str, str]]:
    """Distinct names with their genders; one place is left for the duplicate."""
    names = [
        (f"{given} {start}{end}", gender)
        for gender, given_names in people["given_names"].items()
        for given in given_names
        for start in people["surname_starts"]
        for end in people["surname_ends"]
    ]
    return rng.sample(names, SIZE - 1)


def _application(
    rng: random.Random, people: dict[str, Any], storyteller: Storyteller
) -> tuple[Row, float]:
    """What one applicant submits, and its merit, which has a standard deviation of about 1."""
    programme = rng.choice(list(people["programmes"]))
    slots = dict(people["programmes"][programme])
    ability = rng.gauss(0, 1)
    drive = 0.25 * ability + rng.gauss(0, 0.95)
    skill = 0.25 * ability + 0.2 * drive + rng.gauss(0, 0.85)
    grades, uas = _grades(rng, ability, slots.pop("subjects"))
    count = rng.choice((1, 2, 2, 3, 3, 3, 4, 4, 5))
    clubs = tuple(rng.sample(list(people["clubs"]), count))
    entries, standing = _leadership(rng, people, clubs, drive)
    record = 0.42 * (uas - 60) / 6.5 + 0.42 * (standing - 5.6) / 2.7

    slots = {slot: choose_wording(rng, text) for slot, text in slots.items()}
    slots["club"] = people["clubs"][clubs[0]]["club"]
    essays, quality = storyteller.answers(
        Writer(programme, clubs, slots, skill, merit=record + 0.6 * skill)
    )
    row = {"Programme": programme, **grades, "UAS": f"{uas:g}", "Leadership": entries, **essays}
    return row, record + 0.95 * quality


def _pick(rng: random.Random, scale: Sequence[Any], position: float) -> Any:
    """The step of a scale nearest to a position, give or take."""
    return scale[min(max(round(rng.gauss(position, 0.7)), 0), len(scale) - 1)]


def _grades(rng: random.Random, ability: float, subjects: list[str]) -> tuple[Row, float]:
    letters, position = list(H2_POINTS), 1.1 - 0.85 * ability
    h2 = {name: _pick(rng, letters, position) for name in ("Mathematics", *rng.sample(subjects, 2))}
    general_paper = _pick(rng, letters, position + 0.3)
    a_level = [f"H2 {name}: {grade}" for name, grade in h2.items()]
    o_level = [
        f"{name}: {_pick(rng, O_GRADES, position + 0.2)}"
        for name in (*O_SUBJECTS, rng.choice(O_ELECTIVES))
    ]
    grades = {
        "GCEA": "; ".join([*a_level, f"H1 General Paper: {general_paper}"]),
        "GCEO": "; ".join(o_level),
    }
    return grades, sum(H2_POINTS[grade] for grade in h2.values()) + H2_POINTS[general_paper] / 2


def _leadership(
    rng: random.Random, people: dict[str, Any], clubs: Sequence[str], drive: float
) -> tuple[str, float]:
    """The entries, latest first, and their standing by role and level. The best counts most."""
    entries, standings = [], []
    for age, club in enumerate(clubs):
        category = people["clubs"][club]["category"]
        role = _pick(rng, range(5), 2.2 + 1.1 * drive - 0.7 * age)
        level = _pick(rng, range(5), 1.6 + 0.6 * drive - 0.3 * age)
        title = people["roles"][category][role]
        entries.append(f"{title}, {club}, {2026 - age}, {category}, {LEVELS[level]}")
        standings.append(role + level)
    return "\n".join(entries), 0.7 * max(standings) + 0.3 * sum(standings)


def _outcomes(impression: float) -> Row:
    return {stage: yes if impression > bar else f"Not {yes}" for stage, yes, bar in STAGES}


def _decide(
    rng: random.Random, rows: list[Row], merits: list[float], leniency: dict[str, float]
) -> None:
    offer_bar = STAGES[-1][2]
    for row, merit in zip(rows, merits, strict=True):
        row.update(_outcomes(merit + leniency[row["Reader"]] + rng.gauss(0, 0.15)))
    undecided = range(0, len(rows), UNDECIDED_EVERY)
    decided = [index for index in range(len(rows)) if index not in undecided]
    clear = [index for index in decided if 0.9 < abs(merits[index] - offer_bar) < 1.8]
    near_misses = [
        index
        for index in decided
        if (rows[index]["AR"], rows[index]["OF"]) == ("Recommended", "Not Offered")
    ]
    for index in rng.sample(decided, WITHDRAWN):
        rows[index]["OF"] = "Withdrawn"
    for index in rng.sample(near_misses, WAITLISTED):
        rows[index]["OF"] = "Waitlisted"
    for index in rng.sample(clear, REVERSED):
        rows[index].update(_outcomes(2 * offer_bar - merits[index]))
    for index in undecided:
        rows[index].update({stage: "" for stage, _, _ in STAGES})


def _add_duplicate(rows: list[Row], merits: list[float], leniency: dict[str, float]) -> None:
    """One applicant applies twice, and the strictest reader turns the second copy down."""
    strictest = min(leniency, key=leniency.__getitem__)
    original = next(
        row
        for row, merit in zip(rows, merits, strict=True)
        if row["OF"] == "Offered" and row["Reader"] != strictest and 0.3 < merit < 0.6
    )
    postscript = " I am sending this again because the form timed out."
    copy = original | {"Reader": strictest, "PIQ5": original["PIQ5"] + postscript}
    rows.insert(len(rows) * 2 // 3, copy | _outcomes(0))
