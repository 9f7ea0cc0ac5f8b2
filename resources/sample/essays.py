"""Tell the stories in material/ as essays: vividly, vaguely or in between.

A question's file has `stories`, `stock` sentences that suit any of them, and `tellings`, which
list the parts of an essay in order. In any text, [a|b] is a choice and {name} is a slot that the
applicant's programme or club fills.
"""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

QUESTIONS = {
    "PIQ1": "motivation",
    "PIQ2": "challenge",
    "PIQ3": "creativity",
    "PIQ4": "qualities",
    "PIQ5": "fit",
}
WORDS = range(70, 131)
NAMED_ONCE = ("club", "lab", "module", "question")
CHOICE = re.compile(r"\[([^\]]*)\]")
RELATIVE = re.compile(r"\b(?:(?:grand)?(?:mother|father)|brother|sister|cousin|family|parents)")


@dataclass(frozen=True)
class Writer:
    """What an applicant's essays depend on. `skill` and `merit` are in standard deviations."""

    programme: str
    clubs: tuple[str, ...]
    slots: Mapping[str, str]
    skill: float
    merit: float


def load_material(name: str) -> dict[str, Any]:
    path = Path(__file__).parent / "material" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def choose_wording(rng: random.Random, text: str) -> str:
    return CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text)


class Storyteller:
    """Remembers who told each story, so that applicants who will be compared seldom share one."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        # Wording has its own stream, so that editing a sentence changes no applicant's story.
        self.wording = random.Random(rng.random())
        self.written: set[str] = set()
        self.questions = {field: load_material(name) for field, name in QUESTIONS.items()}
        self.tellers: dict[str, list[Writer]] = defaultdict(list)

    def answers(self, writer: Writer) -> tuple[dict[str, str], float]:
        """The five essays, and their mean quality from -1 (all vague) to 1 (all vivid)."""
        essays, marks = {}, []
        told: list[dict[str, str]] = []
        for field, question in self.questions.items():
            story = self._choose_story(question["stories"], writer, told)
            told.append(story)
            form = writer.skill + self.rng.gauss(0, 0.5)
            mark = (form > 0.15) - (form < -0.5)
            marks.append(mark)
            essays[field] = self._tell(question, story, mark, writer)
        for story in told:
            self.tellers[story["opening"]].append(writer)
        return essays, sum(marks) / len(marks)

    def _choose_story(
        self, stories: list[dict[str, str]], writer: Writer, told: list[dict[str, str]]
    ) -> dict[str, str]:
        # Two stories about one relative could contradict each other.
        relatives = {word for story in told for word in RELATIVE.findall(story["opening"])}
        overlapping = {id(other) for story in told for other in self.tellers[story["opening"]]}

        def staleness(story: dict[str, str]) -> float:
            echoes = sum(
                _closeness(writer, other) * (10 if id(other) in overlapping else 1)
                for other in self.tellers[story["opening"]]
            )
            return echoes + self.rng.uniform(0, 0.3) - 0.3 * ("club" in story)

        possible = [
            story
            for story in stories
            if story.get("programme", writer.programme) == writer.programme
            and story.get("club", writer.clubs[0]) in writer.clubs
            and relatives.isdisjoint(RELATIVE.findall(story["opening"]))
        ]
        return min(possible, key=staleness)

    def _tell(
        self, question: dict[str, Any], story: dict[str, str], mark: int, writer: Writer
    ) -> str:
        tellings = question["tellings"][("vague", "middling", "vivid")[mark + 1]]
        for _ in range(200):
            parts = [
                story.get(part) or self.wording.choice(question["stock"][part])
                for part in self.wording.choice(tellings).split()
            ]
            template = " ".join(parts)
            essay = choose_wording(self.wording, template).format_map(writer.slots)
            repeats_itself = any(template.count(f"{{{slot}}}") > 1 for slot in NAMED_ONCE)
            if len(essay.split()) in WORDS and not repeats_itself and essay not in self.written:
                self.written.add(essay)
                return essay
        raise ValueError(f"This story has no new telling of a fitting length: {story['opening']}")


def _closeness(first: Writer, second: Writer) -> float:
    """How likely two applicants are to be shown side by side."""
    if first.programme != second.programme:
        return 0.01
    return 0.1 + 1 / (1 + (2 * (first.merit - second.merit)) ** 2)
