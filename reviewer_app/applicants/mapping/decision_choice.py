"""Which column holds the office's decision at each stage."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from reviewer_app.applicants.column_map import ColumnMap
from reviewer_app.applicants.decision_words import TICKS, sounds_decided, word_key, word_meanings
from reviewer_app.applicants.headers import Kind, is_vote, kind_of, plain_words, says, stage_of
from reviewer_app.applicants.layout.tables import Table
from reviewer_app.applicants.replies import own_reply
from reviewer_app.core.records import Outcome

_PLAIN = r"decisions?|outcome|offer|offered|short ?list\w*|admit|admitted|verdict|vote|final action"
# With one of these the cells must speak: “Decision Released” is a tick, and “Admit Type” a plan.
_VAGUE = (
    r"type|status|state|stage|result|label|call|determination|released|confirmed|decision made"
    r"|sl|ar|of|text|selection|(?:award|funding|scholarship) decision"
)
# “Student Decision” and “Offer Accepted” are the applicant's reply.
_REPLY = r"(?:student|applicant|candidate) decision|offer (?:accepted|outcome|decision)"
_OF_A_REPLY = (
    rf"^(?:{_REPLY}|(?:(?:student|applicant|candidate|offer|ucas|admission) )*reply(?: code)?"
    r"|(?:student|applicant|candidate|offer) response|response to offer|accepted(?: offer| place)?"
    r"|enrolled|matriculated|deposit(?:ed| paid)|intent to (?:enroll|register)|sir"
    r"|enrollment (?:decision|status))$"
)
# The decision of a scholarship fund, but beside a college's own it follows from that.
_OF_MONEY = "award|funding|scholarship|recipient|winner"
_PIPELINE = r"^(?:(?:application|admission|current|pipeline) )*stage(?: name)?$"
_REPLIES = {"accept", "accepted", "reject", "rejected", "enrolled", "deposited", "matriculated"}
_BARE = {"type", "status", "result", "label", "sl", "ar", "of"}
_PAPERS = ("SL", "AR", "OF", "Type")
_LONGEST_WORD = 60


def holds_decisions(table: Table, header: str, base: ColumnMap) -> bool:
    """Tell whether the heading could be that of decisions, and its cells agree."""
    if kind_of(header) is not Kind.DECISION and not says(header, _PIPELINE):
        return False
    cells, words = table.sample(header), plain_words(header)
    if says(header, _REPLY):
        return any(key not in _REPLIES for key in verdicts_in(cells, base))
    if says(header, r"^recommend\w* \d+"):  # which letters have come
        return False
    if header in _PAPERS and _is_in_papers_layout(table, header):
        return True  # whatever it holds, so that a strange word is a fault
    if not cells:
        return not says(header, "status|state|stage|result|label|action|released|confirmed") and (
            len(words) == 1 or "type" not in words
        )
    is_vague = says(header, _VAGUE)
    # A reader's “vote” of Strong or Weak is a mark, and must not stop the file from being read.
    if says(header, _PLAIN) and not is_vague and not says(header, "vote"):
        return sorted(map(len, cells))[len(cells) // 2] < _LONGEST_WORD
    meanings = word_meanings(base.words, cells)
    keys = [key for key in map(word_key, cells) if meanings.get(key, True) is not None]
    if verdicts := verdicts_in(cells, base):
        asked = [key for key in keys if key not in meanings and sounds_decided(key)]
        if says(header, r"^recommend\w*$") and any(key not in meanings for key in keys):
            return False  # “Recommend with reservations” is a referee's tick box.
        if 3 * (len(verdicts) + len(asked)) >= len(keys):
            return True
    ticks = [key for key in keys if key in TICKS]
    if is_vague:
        # T and F may be transfer and freshman, and a survey's status is 0 throughout.
        is_flag = set(words) - {"final"} <= _BARE or says(header, "admit|admissions?|offer")
        is_flag = is_flag and not says(header, "released|confirmed|admit type")
        return is_flag and len(ticks) == len(keys) > 0 and not set(ticks) <= {"t", "f", "0"}
    return 3 * len(ticks) >= 2 * len(keys) > 0


def holds_replies(table: Table, header: str) -> bool:
    """Tell whether a column holds applicants' answers to their offers."""
    if not says(header, _OF_A_REPLY):
        return False
    cells = table.sample(header)
    return 2 * sum(1 for cell in cells if own_reply(cell)) >= len(cells)


def verdicts_in(cells: Sequence[str], base: ColumnMap) -> list[str]:
    """Return the keys of the cells that only a decision would hold: Admit, but not Y or Pending."""
    short = [cell for cell in cells if len(cell) < _LONGEST_WORD]
    meanings = word_meanings(base.words, short)
    told = (Outcome.YES, Outcome.NO, Outcome.WAITLIST)
    return [key for key in map(word_key, short) if meanings.get(key) in told and key not in TICKS]


def one_for_each_stage(candidates: Mapping[str, Table], base: ColumnMap) -> dict[str, str]:
    """Choose the office's word before a reader's or the applicant's, and plain before vague."""

    def authority(header: str) -> tuple[bool, ...]:
        table = candidates[header]
        cells = table.sample(header)
        meanings = word_meanings(base.words, cells)
        outcomes = {meanings.get(word_key(cell)) for cell in cells}
        return (
            header in table.columns and not is_vote(header),
            not says(header, _OF_MONEY),
            not says(header, f"{_REPLY}|^accept(?:ed)?$"),
            says(header, "final") and not says(header, "status"),
            not cells or bool(outcomes - {None}),
            not says(header, _VAGUE) or says(header, "decision"),
            {Outcome.YES, Outcome.NO} <= outcomes,
            not says(header, "committee|faculty|department|initial|panel"),
            says(header, "decision"),
            bool(verdicts_in(cells, base)),
            not says(header, "code"),
        )

    by_stage: dict[str, list[str]] = defaultdict(list)
    for header in candidates:
        by_stage[stage_of(header.replace("#", "1")) or "offer"].append(header)
    # Of Decision 1 and Decision 2, the later stands.
    return {
        stage: max(reversed(named) if says(named[0], r"\d+") else named, key=authority)
        for stage, named in by_stage.items()
    }


def _is_in_papers_layout(table: Table, header: str) -> bool:
    alone = [each for each in table.headers if stage_of(each) == stage_of(header)] == [header]
    return alone and any(table.find(name) for name in ("GCEA", "UAS", "PIQ", "PIQ1"))
