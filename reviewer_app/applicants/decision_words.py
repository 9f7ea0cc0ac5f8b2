"""The words and codes in which offices write their decisions."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from reviewer_app.applicants.column_map import Meaning
from reviewer_app.applicants.headings.vocabulary import Vocabulary
from reviewer_app.core.records import Outcome

Meanings = dict[str, Outcome | None]
YES, NO, WAITLIST, WITHDRAWN = Outcome.YES, Outcome.NO, Outcome.WAITLIST, Outcome.WITHDRAWN


def _table(words: Mapping[Outcome | None, str]) -> Meanings:
    return {word: outcome for outcome, each in words.items() for word in each.split("|")}


# These answer any question, so they say nothing of whether a column holds decisions.
TICKS = _table(
    {
        YES: "1|y|yes|t|true|checked|ticked|✓|✔|☑|✅|☒",
        NO: "0|n|no|f|false|unchecked|unticked|☐",
    }
)
_BOXES = {"checked", "ticked", "x", "✓", "✔", "☑", "✅", "☒", "true", "1"}
_WORDS = TICKS | _table(
    {
        YES: "admit|admitted|admission|accept|accepted|offer|offered|offer made|make offer"
        "|shortlist|shortlisted|short listed|recommend|recommended|approve|approved|selected"
        "|successful|strong yes|strongly recommend|strongly recommended|awarded|funded|conditional"
        "|unconditional|enrolled|matriculated|deposited|deposit paid|deposit pending"
        "|deposit paid (enroll)|intention to matriculate|matriculation|placed|defer enrollment"
        "|declined by default|decline by default|prematriculant",
        NO: "deny|denied|reject|rejected|rejection|refuse|refused|no offer|not offered|not offer"
        "|not admitted|not accepted|not shortlisted|not short listed|not recommended"
        "|do not recommend|do not admit|not approved|not selected|unsuccessful|not successful"
        "|strong no|not awarded|not admit|regret|regretted|turned down"
        "|not funded|rej|ding|dinged|course full|not moving forward|no place|no award"
        "|preliminary rejection",
        WAITLIST: "waitlist|waitlisted|wait list|wait listed|waiting list|wl|w/l|reserve"
        "|reserve list|alternate|alternate list",
        WITHDRAWN: "withdrawn|withdraw|withdrew|withdrawal|cancelled|canceled|applicant withdrawal"
        "|administrative withdrawal|application withdrawn|withdrawn by applicant"
        "|withdrew before acceptance",
        Outcome.SKIP: "skip|skipped",
        None: "|na|n/a|#n/a|nan|null|none|pending|undecided|tbd|tbc|defer|deferred|incomplete"
        "|in review|under review|no decision|not decided|submitted|applied|in progress"
        "|awaiting decision|awaiting materials|awaiting submission|awaiting payment"
        "|decision pending|pending decision|pending review|ready for review|defer decision"
        "|new|started|draft|ready to submit|awaiting review|not reviewed|application"
        "|invitation|invite to interview|invited to interview|interview invited|on hold"
        "|to review|needs review|applicant",
    }
)
# Each system's codes, after those that show it to be in use: a lone U may be “unsuccessful”.
_CODES = (
    (  # UCAS and SITS: a conditional or unconditional offer, then firm, insurance or declined.
        {"cf", "ci", "uf", "ui", "ud", "cfuf", "rbd", "dbd"},
        _table(
            {
                YES: "c|u|cf|ci|cd|uf|ui|ud|cfu|cfuf|ciu|ciui|ciuf|dbd",
                NO: "r|rej|rbd",
                WITHDRAWN: "w",
                None: "inv",
            }
        ),
    ),
    (  # PeopleSoft's program actions
        {"admt", "matr", "dein", "appl", "wapp", "wadm"},
        _table(
            {
                YES: "admt|cond|dein|matr|defr",
                WAITLIST: "wait|waof",
                WITHDRAWN: "wapp|wadm",
                None: "appl|rapp|ddef|recn",
            }
        ),
    ),
    (  # Slate
        {"at", "am"},
        _table({YES: "at|am|ad|dp", NO: "dn", WAITLIST: "wa|wd", WITHDRAWN: "wt", None: "df"}),
    ),
)
# Submittable's statuses, among which a refusal is “Declined”. Elsewhere that may be a reply.
_SUBMITTABLE = {"new", "in progress", "accepted", "declined", "withdrawn", "completed"}
# A compound code is a run of steps, each written here as a letter, among words that qualify them.
_STEPS = {
    word: step
    for step, words in {
        "A": "admit admitted admission acceptance",
        "O": "offer offered",
        "C": "accept accepted",  # the office's word or the applicant's
        "N": "deny denied reject rejected refused unsuccessful",
        "W": "waitlist waitlisted wl",
        "D": "defer deferred",
        "R": "decline declined matric matriculated enroll enrol enrolled enrolling deposit "
        "deposited firm insurance confirmed committed melt",  # the applicant's reply
        "X": "withdraw withdrawn withdrew cancel cancelled canceled",
        "?": "not no non rescind rescinded revoked revocation reversed overturned appeal pending "
        "or maybe possible possibly likely lean leaning consider hold error void expired lapsed "
        "tbd tbc review awaiting recommend recommended proposed draft unless borderline released",
    }.items()
    for word in words.split()
}
_QUALIFIERS = Vocabulary(
    """ea ed rd rea scea i ii early regular rolling priority action decision round r with w to from
    off the a by after then and on of place conditional conditionally condition unconditional
    provisional provisionally scholarship merit honors honours aid funding funded unfunded full
    fall spring summer january term freshman first_year transfer direct alternate alternative major
    program programme course campus pathway foundation contextual standard made extended sent
    yes final paid strong clear applicant student entry grad graduate guaranteed main
    assistantship fellowship for in reduced default before part_time full_time seat active
    interview changed change tuition stipend bursary preferred auto automatic committee
    dean s half partial evening day division online enrollment enrolment post pre ucas probation"""
)
_COMPOUNDS = (
    (re.compile(r"[WD]*A[AO]?[CRDX]*|D*O[CRD]*|D*C[OR]*|[CR]O"), YES),
    (re.compile(r"[WD]*N"), NO),
    (re.compile(r"D*W[CR]?"), WAITLIST),
    (re.compile(r"[WD]*X"), WITHDRAWN),
    (re.compile(r"D"), None),
)
_LABEL = re.compile(r" [-–—] |[(:,]| with | w/| to ")
_LEADING_CODE = re.compile(r"^(?!no\b|wl\b|yes\b)[a-z]{1,3} [-–—=] ")  # “CF - Conditional Firm”
# These say no to something other than a place.
_UNANSWERED = re.compile(
    r"\b(?:no|not|non|without) (?:aid|award|scholarship|merit|fund\w+|reply|response|deposit|show"
    r"|coming|attending|enroll?(?:ing|ed)|matric\w*)\b"
)
_AFTER = {"from", "off", "after"}
_REOPENS = {"appeal", "reversed", "overturned", "rescinded", "or", "maybe", "error", "pending"}
_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:[.,]0+)?(?:e[+-]?0+)?")
_SPACING = re.compile(r"[\s_\-–—]+")
_LONGEST_CODE = 80


@lru_cache(maxsize=1000)
def word_key(word: str) -> str:
    """Return a decision word without its case, spacing and closing stop."""
    key = unicodedata.normalize("NFKC", word).casefold().strip().rstrip(".!\ufe0f")
    if whole := _WHOLE_NUMBER.fullmatch(key):
        return whole[1]
    return _SPACING.sub(" ", key).strip()


def word_meanings(own_words: Mapping[str, Meaning], used: Iterable[str] = ()) -> Meanings:
    """Return meanings by `word_key`, with those of the codes in `used` that can be read.

    `used` are the words of one column. The office's own words come first.
    """
    spellings = {word: word_key(word) for word in set(used)}
    keys = set(spellings.values()) - {""}
    strange = keys - _WORDS.keys()
    meanings = dict(_WORDS)
    for typed, key in spellings.items():
        if key in strange:
            meanings |= _compound(typed.casefold())
    if keys == {"x"}:
        meanings["x"] = YES  # Beside a tick it would be a cross.
    if "declined" in keys and keys & {"new", "in progress"} and keys <= _SUBMITTABLE:
        meanings["declined"] = NO
    for signs, codes in _CODES:
        if strange & signs or (codes.keys() & {"c", "u"} and _are_offer_codes(strange, keys)):
            meanings |= codes
    return meanings | {
        word_key(word): None if meaning == "undecided" else Outcome(meaning)
        for word, meaning in own_words.items()
    }


def _are_offer_codes(strange: set[str], keys: set[str]) -> bool:
    """Beside a refusal, C and U are conditional and unconditional offers."""
    return "c" in strange and bool(keys & {"r", "rej", "reject", "rejected"}) and "a" not in keys


def is_ticks_alone(cells: Iterable[str]) -> bool:
    """Tell whether a column is of boxes that leave a blank where they are not ticked."""
    keys = set(map(word_key, set(cells)))
    return len(keys) == 2 and "" in keys and keys - {""} <= _BOXES


def sounds_decided(word: str) -> bool:
    """Tell whether a cell speaks of a decision, even if its meaning has to be asked."""
    return len(word) < _LONGEST_CODE and any(
        _STEPS.get(each, "?") != "?" for each in re.findall(r"[^\W\d]+", word_key(word))
    )


@lru_cache(maxsize=1000)
def _compound(typed: str) -> Meanings:
    """Read “Admit/Decline”, “WL Admit” or “Deny - RD”, but not “Deny/Defer”."""
    key = word_key(typed)
    if len(key) > _LONGEST_CODE:
        return {}
    head = _LABEL.split(_LEADING_CODE.sub("", typed), maxsplit=1)[0]
    words, named = _words_in(key), _words_in(word_key(head))
    if _WORDS.get(word_key(head)) is NO or _STEPS.get("".join(words[:1])) == "N":
        # Any reason may follow a refusal, but not a second decision or a doubt.
        refusal = named if _WORDS.get(word_key(head)) is NO else ()
        later = {_STEPS.get(word) for word in words[1:] if word not in refusal}
        later -= {"W"} if _AFTER.intersection(words) else set()
        return {} if later & set("AOCWD") or _REOPENS.intersection(words) else {key: NO}
    steps = _steps_in(words) or "O" * (word_key(head) == "yes")
    # A label that is set apart may say anything, and so may the reason for a withdrawal.
    checked = named if _steps_in(named) or named == ["yes"] else words
    if not (steps == "X" and words[0] in _STEPS) and not _QUALIFIERS.covers(
        [word for word in checked if word not in _STEPS]
    ):
        return {}
    if "interview" in words and steps in ("O", "C"):
        return {}
    return next(({key: outcome} for form, outcome in _COMPOUNDS if form.fullmatch(steps)), {})


def _words_in(key: str) -> list[str]:
    plain = _UNANSWERED.sub("", re.sub(r"\bwait(?:ing)? list", "waitlist", key))
    plain = re.sub(r"^(offer|deny) admission\b", r"\1", plain)  # Workday
    return re.findall(r"[^\W\d]+", plain)


def _steps_in(words: list[str]) -> str:
    """Return the steps in the order in which they happened."""
    steps = "".join(_STEPS.get(word, "") for word in words)
    if len(steps) == 2 and steps[1] in "WAO" and _AFTER.intersection(words):
        return steps[::-1].replace("C", "A").replace("O", "A")
    # UCAS leaves the offer unsaid: “Conditional Firm”.
    is_offer = {"conditional", "unconditional"}.intersection(words) and set(steps) <= {"R"}
    return f"O{steps}" if is_offer else steps
