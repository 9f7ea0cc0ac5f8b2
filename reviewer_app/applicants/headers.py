"""What a column's heading says about it."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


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
_READER = r"(?:reader|reviewer|assessor|evaluator|rater|officer|review)s?"
_NUMBER = r"(?:id|identifier|no|nr|num|number|ref|reference|code|key)"
# The likeliest first, for a file that has several.
_IDS = (
    rf"(?:applicant|candidate) ?{_NUMBER}(?: {_NUMBER})?",
    rf"(?:application|app|student|slate|ucas|ucas personal|caid) ?{_NUMBER}(?: {_NUMBER})?",
    r"id(?: no| number)?|identifier|uid|uuid|guid|emplid|caid",
    rf"(?:ref|reference)(?: {_NUMBER})?|(?:person|record|profile|response|submission|case) ?id",
)
_STAGE_WORDS = {
    "shortlist": r"sl|short ?list(?:ed|ing)?",
    "recommendation": r"ar|recommend(?:ed|ation)?",
    "offer": r"of|offer(?:ed)?|admit(?:ted)?|accepted|decision|outcome|verdict|vote"
    r"|type|status|result|label",
}
_STAGE = {
    stage: re.compile(
        rf"(?:(?:{_READER}|{_PERSON}|final|admissions?|committee|office|human|\d+) )*"
        rf"(?:{words})(?: (?:decision|outcome|status|made|name|code|final"
        r"|most|recent|current|released|sl|ar|of|y n|\d+))*"
    )
    for stage, words in _STAGE_WORDS.items()
}
_WHOLE = {
    Kind.ID: "|".join(_IDS),
    Kind.NAME: rf"(?:{_PERSON} |(?:what is )?your )?(?:full |legal )?name|{_PERSON}",
    Kind.GIVEN_NAME: rf"(?:{_PERSON} |legal )?(?:(?:first|given|fore) ?names?|first|name first)",
    Kind.FAMILY_NAME: rf"(?:{_PERSON} |legal )?(?:(?:last|family|sur) ?name|last|name last)",
    Kind.READER: rf"(?:(?:assigned|first|primary|admissions?|{_READER}|\d+) )*"
    r"(?:reader|reviewer|assessor|evaluator|rater|officer)(?: \d+)?(?: name| id)?(?: \d+)?"
    r"|(?:read|reviewed|decided) by",
    Kind.OFFICE: r"(?:total |overall |final )?score",
    Kind.DECISION: "|".join(pattern.pattern for pattern in _STAGE.values()),
}
# Tried in order. In a long question only the first two count: the other words may be its topic.
_ANYWHERE = (
    (
        Kind.PRIVATE,
        r"e ?mails?|(?:tele|cell|hand)? ?phone|tel|mobile|fax|whats ?app|post(?:al)? ?code|zip\w*"
        r"|(?:home|mailing|postal|street|permanent|residential|your) address|nric|passport|ssn"
        r"|national id|social security|birth\w*|dob|photo\w*|linked ?in|signature|password",
    ),
    (
        Kind.PROTECTED,
        r"gender|sex|sexual\w*|pronouns?|race|racial|ethnic\w*|hispanic|latin[oax]|caste|indigenous"
        r"|religio\w+|faith|nationality|citizen\w*|visa|immigra\w+|refugee|disab\w+|impair\w+"
        r"|medical (?:condition|history|information|note|detail|need)s?|health condition\w*"
        r"|mental health|special (?:educational )?needs?|pregnan\w+|marital|veteran|criminal"
        r"|convict\w+|ses|socio ?economic|income|first gen\w*|financial (?:aid|need)|fee waiver"
        r"|pell|free school meals?|care leaver|lgbt\w*|urm|depriv\w+|disadvantage\w*|imd",
    ),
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


def is_question(header: str) -> bool:
    return "?" in header or len(words_of(header).split()) > 6


@lru_cache(maxsize=10_000)
def kind_of(header: str) -> Kind:
    words = "" if EXCEL_ERROR.fullmatch(header) else words_of(header)
    is_open = is_question(header) and not re.match("(?:please )?list ", words)
    patterns = _PATTERNS[:_ALWAYS] if is_open else _PATTERNS
    return next((kind for kind, matches in patterns if matches(words)), Kind.UNKNOWN)


def says(header: str, pattern: str) -> bool:
    """Tell whether a heading has one of these words."""
    return re.search(rf"\b(?:{pattern})\b", words_of(header)) is not None


def id_rank(header: str) -> int:
    """Return how far down the list of likely ID headings this one comes."""
    return next(rank for rank, form in enumerate(_IDS) if re.fullmatch(form, words_of(header)))


def stage_of(header: str) -> str | None:
    return next((stage for stage, form in _STAGE.items() if form.fullmatch(words_of(header))), None)


def is_vote(header: str) -> bool:
    """Tell one reader's decision from the office's."""
    return kind_of(header) is Kind.DECISION and says(header, f"{_READER}|vote")
