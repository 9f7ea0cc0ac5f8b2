"""What a column's heading mentions. That finds a table's layout, but makes no column an input."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from reviewer_app.text.system_headings import bare_heading, spelled_out


class Kind(Enum):
    ID = auto()
    NAME = auto()
    GIVEN_NAME = auto()
    FAMILY_NAME = auto()
    READER = auto()
    DECISION = auto()
    PRIVATE = auto()  # identifies or reaches a person
    PROTECTED = auto()  # must not weigh on a decision
    OFFICE = auto()  # the office's own remarks and records, which may give the decision away
    ESSAYS = auto()
    ENTRIES = auto()
    GRADES = auto()
    NUMBERS = auto()
    CATEGORIES = auto()
    UNKNOWN = auto()


_PERSON = r"(?:applicant|application|app|candidate|student)"
_YOUR = r"(?:(?:what is |what |please enter |enter )?your )?"
_READER = r"(?:reader|reviewer|assessor|evaluator|rater|officer|review)s?"
_NUMBER = r"(?:id|identifier|no|number|ref|reference|code|key)"
_SERVICE = (
    r"(?:slate|workday|coalition|scoir|ucas|ucas personal|caid|common app|amcas|aamc"
    r"|lsac(?: account)?|cas|banner)"
)
# The likeliest first, for a file that has several.
_IDS = (
    rf"{_YOUR}(?:applicant|candidate) ?{_NUMBER}(?: {_NUMBER})?",
    rf"{_YOUR}(?:application|app|student|{_SERVICE}) ?{_NUMBER}(?: {_NUMBER})?",
    r"id(?: no| number)?|identifier|uid|uuid|guid|emplid|caid|(?:personal|unique) id",
    rf"(?:(?!previous|prior|last)\w+ ){{1,2}}{_PERSON} {_NUMBER}",
    rf"(?:ref|reference)(?: {_NUMBER})?|(?:person|record|profile|response|submission|case) ?id",
    rf"(?:registration|roll|form|file|admission) {_NUMBER}",
    r"(?:respondent|entry|contact|user|college|university|campus|universal) id|token",
)
_STAGE_WORDS = {
    "shortlist": r"sl|short ?list(?:ed|ing)?(?: for interview)?",
    "recommendation": r"ar|recommend(?:ed|ation)?",
    "offer": r"of|offer(?:ed)?|admit(?:ted)?|accepted|decisions?|outcome|verdict|vote|disposition"
    r"|admissions?|(?:final|program|admissions?|committee|latest) action"
    r"|(?<!student )type|status|result|label"
    r"|(?:offered|given|awarded|got) (?:a )?place|place (?:offered|given|awarded)|(?:final )?call"
    r"|awarded|selected|successful|approved|(?:admit|accept) (?:deny|reject)|determination"
    r"|(?<=application )state|selection|winner|recipient|chosen|accept|(?:award|funding) status",
}
_STAGE = {
    stage: re.compile(
        rf"(?:(?:{_READER}|{_PERSON}|final|admissions?|committee|office|human|panel|faculty|local"
        r"|department|university|institution|provider|ucas|selection|program|current|latest|initial"
        r"|last|most|recent|released|official|overall|our|dean|director|board|ad ?com|graduate"
        r"|school|college|academic|tutor|selector|choice|entry|jury|submission|inst|campus|grad"
        r"|flow|trustees?|head|fall|spring"
        r"|(?:award|funding|scholarship)(?= decision)|\d+) )*"
        rf"(?:{words})(?: (?:decision|outcome|status|made|name|code|final|description|type|result"
        r"|most|recent|current|latest|released|confirmed|flag|sl|ar|of|y n|yes no"
        r"|text|value|label|committee|(?<=status )reason|(?<=decision )response|\d+))*"
    )
    for stage, words in _STAGE_WORDS.items()
}
_WHOLE = {
    Kind.ID: "|".join(_IDS),
    Kind.NAME: rf"(?:{_PERSON} |{_YOUR})(?:full |legal |full legal )?name|{_PERSON}",
    Kind.GIVEN_NAME: rf"(?:{_PERSON} |{_YOUR})(?:legal )?"
    r"(?:(?:first|given|fore) ?names?(?: s)?|first|name first(?: name)?)",
    Kind.FAMILY_NAME: rf"(?:{_PERSON} |{_YOUR})(?:legal )?"
    r"(?:(?:last|family|sur) ?name|last|name last(?: name)?)",
    Kind.READER: rf"(?:(?:assigned|first|primary|admissions?|{_READER}|\d+) )*"
    r"(?:reader|reviewer|assessor|evaluator|rater|officer)(?: \d+)?(?: name| id)?(?: \d+)?"
    r"|(?:read|reviewed|decided) by",
    Kind.OFFICE: r"(?:total |overall |final )?score",
    Kind.DECISION: "|".join(pattern.pattern for pattern in _STAGE.values()),
}
_PROTECTED = (
    r"gender|sex|sexual\w*|pronouns?|race|racial|ethnic\w*|hispanic|latin[oax]|caste|indigenous"
    r"|religio\w+|faith|nationality|citizen\w*|visa|immigra\w+|refugee|disab\w+|impair\w+"
    r"|medical (?:condition|history|information|note|detail|need)s?|health condition\w*"
    r"|mental health|special (?:educational )?needs?|pregnan\w+|marital|veteran|criminal"
    r"|convict\w+|ses|socio ?economic|income|first gen\w*|financial (?:aid|need)|fee waiver"
    r"|pell|free school meals?|care (?:leaver|experience\w*)|lgbt\w*|urm|depriv\w+|disadvantage\w*"
    r"|[sw]?imd|polar|tundra|fsm|tribal|tribe|poverty|contextual|widening participation|estranged"
    r"|(?:parent\w*|family)(?: \d)? education|reservation category|adversity (?:score|index)"
)
# Tried in order. In a long question only the first two count: the other words may be its topic.
_ANYWHERE = (
    (
        Kind.PRIVATE,
        r"e ?mails?|(?:tele|cell|hand)? ?phone|tel|mobile|fax|whats ?app|post(?:al)? ?code|zip\w*"
        r"|(?:home|mailing|postal|street|permanent|residential|your) address|nric|passport|ssn"
        r"|national id|social security|birth\w*|dob|photo\w*|linked ?in|signature|password",
    ),
    (Kind.PROTECTED, _PROTECTED),
    (
        Kind.PRIVATE,
        r"address\w*|street|contact|parents?|guardians?|mother(?! tongue)|father|sibling|spouse"
        r"|emergency|referee|recommender|supervisor|counsell?or|teacher|salutation|website|url|ip",
    ),
    (Kind.PROTECTED, r"age|legacy|alumni|donor|household|health|medical|military|accommodations?"),
    (
        Kind.OFFICE,
        rf"{_READER}|comments?|notes?|remarks?|feedback|ratings?|interview\w*|committee|decisions?"
        r"|offer\w*|admit\w*|model|probability|flags?|rationale|scholarship|enrol\w*|deposit"
        r"|recommendations?|reference|combined|timestamp|submitted|updated|created|word count",
    ),
    (Kind.ESSAYS, r"piqs?|essays?|statement|personal insight|motivation|sop|abstract|letter"),
    (Kind.NUMBERS, r"uas|[a-z]?gpa|sat|act|gre|gmat|ielts|toefl|atar|rank points?|percent\w*"),
    (
        Kind.ENTRIES,
        r"leadership|activit(?:y|ies)|ccas?|(?:extra|co) ?curricular\w*|awards?|hono(?:u)?rs?"
        r"|achievements?|experiences?|volunteer\w*|employment|keywords|positions|roles",
    ),
    (
        Kind.GRADES,
        r"gce ?[ao]?|i?gcses?|[ao] ?levels?|h [123]|ib|ap|grades?|results|transcript|subjects",
    ),
    (Kind.NUMBERS, r"scores?|points|marks?|average|aggregate|class rank"),
    (
        Kind.PROTECTED,
        r"schools?|college attended|junior college|jc|institution|ceeb|country|residen\w+|domicile"
        r"|region|state|city|county|neighbou?rhood|language|mother tongue|international",
    ),
    (Kind.PRIVATE, r"\w*names?|id"),
    (Kind.ESSAYS, r"answers?|responses?|text|why|describe|(?:q|question) \d+"),
    (
        Kind.CATEGORIES,
        r"program(?:me)?s?|majors?|course|degree|faculty|department|field|term|intake|round|campus"
        r"|track|choice|university|prompt|level",
    ),
)
_PATTERNS = [
    *((kind, re.compile(pattern).fullmatch) for kind, pattern in _WHOLE.items()),
    *((kind, re.compile(rf"\b(?:{pattern})\b").search) for kind, pattern in _ANYWHERE),
]
_ALWAYS = len(_WHOLE) + 2
_PERSONAL = re.compile(
    rf"\b(?:{_PROTECTED}|health|medical|illness\w*|sick\w*|injur\w+|treatment|conditions?|family"
    r"|mother|father|mum|mom|dad|siblings?|children|spouse|origin|god|police|courts?|unwell|trouble"
    r"|bull(?:ied|ying)|abuse\w*|unfair\w*|prejudice|recovery|addict\w+|armed|country|languages?"
    r"|families|parents?|guardians?|home|household|childhood|upbringing|grew up|born|birth\w*|age"
    r"|live|living|background|identity|identities|identify as|heritage|culture|cultural|belief"
    r"|spiritual\w*|church|pray\w*|worship\w*"
    r"|politic\w+ (?:view|part)\w*|financ(?:es|ial\w*|ing)|money|afford|pay|fund(?:s|ed|ing)?"
    r"|learning di\w+|fees?"
    r"|bursary|needs?|hardships?|adversity|circumstances?|extenuating|mitigating|discriminat\w+"
    r"|minority|underrepresented|foster|carer|caring|in care|care system|homeless\w*|trauma\w*"
    r"|bereave\w+|accommodations?|adjustments?|support|access|disciplinary|disciplined|misconduct"
    r"|suspend\w+|expelled|dismiss\w+|arrest\w*|prison|incarcerat\w+|military|gaps?|interrupt\w+"
    r"|disrupt\w+|covid|pandemic|relatives?|alumn\w+|native|neurodiver\w+|orientation)\b"
)
_WORD = re.compile(
    r"\b[a-z][A-Z]{3,}|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+"
)
_PAPERS = re.compile(r"gce[ao]|uas|piq\d?|sl|ar|of|leadership|type", re.IGNORECASE)
EXCEL_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|NUM|VALUE|NULL|DIV/0)!)")
_LONGEST_HEADING = 1000


@lru_cache(maxsize=10_000)
def header_key(header: str) -> str:
    """Return a heading without the case and spacing that people vary."""
    key = unicodedata.normalize("NFKC", header).casefold().replace("_", "")
    return "".join(key.split()).rstrip(".:*")


def tidy_header(cell: str) -> str:
    """Return a heading on one line, and in its usual spelling if it is one of the papers'."""
    header = " ".join(unicodedata.normalize("NFC", cell).replace("\ufeff", "").split())
    if _PAPERS.fullmatch(header):
        return header.title() if header.lower() in ("leadership", "type") else header.upper()
    return header


@lru_cache(maxsize=10_000)
def words_of(header: str) -> str:
    """Return “applicant id 2” for “ApplicantID_2”."""
    plain = unicodedata.normalize("NFKC", header[:_LONGEST_HEADING])
    return " ".join(_WORD.findall(re.sub(r"\s*#$", " no", plain))).lower()


@lru_cache(maxsize=10_000)
def plain_words(header: str) -> tuple[str, ...]:
    """Return “high”, “school” and “gpa” for “SORHSCH_GPA” or “hed__HS_GPA__c”."""
    bare = re.sub(r"(?<=\w)['’]s\b", "", bare_heading(header[:_LONGEST_HEADING]))
    words = words_of(bare.replace("%", " percent ")).split()
    return tuple(part for word in words for part in spelled_out(word))


def is_personal(words: str) -> bool:
    """Tell whether a question touches on who a person is, or on what they have had to bear."""
    return _PERSONAL.search(words) is not None


def is_question(header: str) -> bool:
    return "?" in header or len(plain_words(header)) > 6


@lru_cache(maxsize=10_000)
def kind_of(header: str) -> Kind:
    words = "" if EXCEL_ERROR.fullmatch(header) else _plain(header)
    is_open = is_question(header) and not re.match("(?:please )?list ", words)
    patterns = _PATTERNS[:_ALWAYS] if is_open else _PATTERNS
    return next((kind for kind, matches in patterns if matches(words)), Kind.UNKNOWN)


def says(header: str, pattern: str) -> bool:
    """Tell whether a heading has one of these words."""
    return re.search(rf"\b(?:{pattern})\b", _plain(header)) is not None


def id_rank(header: str) -> int:
    """Return how far down the list of likely ID headings this one comes."""
    return next(rank for rank, form in enumerate(_IDS) if re.fullmatch(form, _plain(header)))


def stage_of(header: str) -> str | None:
    return next((stage for stage, form in _STAGE.items() if form.fullmatch(_plain(header))), None)


def is_vote(header: str) -> bool:
    """Tell one reader's decision from the office's."""
    return kind_of(header) is Kind.DECISION and says(header, f"{_READER}|vote")


def _plain(header: str) -> str:
    return " ".join(plain_words(header))
