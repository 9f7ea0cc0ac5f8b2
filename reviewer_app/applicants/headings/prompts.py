"""Questions as headings: which ask for an essay, and which for facts of a person's life."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from reviewer_app.applicants.headers import is_personal, plain_words
from reviewer_app.applicants.headings.everyday_words import is_everyday
from reviewer_app.applicants.headings.vocabulary import Vocabulary


class Asks(Enum):
    """How surely a heading asks for an essay."""

    NOT = auto()
    PERHAPS = auto()  # it has a word or two that are not known, so its answers must bear it out
    SURELY = auto()


_ASKS = Vocabulary(
    """why how what which who where describe tell discuss explain share reflect recount write pick
    outline elaborate give imagine identify summarize summarise talk introduce essay piq statement
    prompt consider name choose supplement"""
)
# Only an essay is asked for in these words.
_SUBJECTS_OF_ESSAYS = Vocabulary(
    """a_time one_time a_moment a_situation an_occasion an_instance an_example a_challenge
    significant_challenge biggest_challenge greatest_challenge one_challenge an_obstacle a_setback
    a_failure you_failed a_mistake a_problem what_problem project book idea topic concept
    accomplishment greatest_achievement an_achievement proud proudest talent skill strength weakness
    creative creativity curiosity curious leadership leader led teamwork a_team your_goal aspiration
    ambition career_goal your_career passion passionate motivate motivation motivated inspire
    inspired inspiration excite fascinate captivate attract attracted draw_you drew_you interest_you
    interested_in your_interest research intellectual academic_interest academic_subject contribute
    contribution bring_to better_place a_difference sets_you_apart stand_out unique hope_to
    see_yourself if_you_could imagine admire role_model to_study want_to_join like_to_join
    like_to_take_part want_to_take_part taught_yourself what_impact shaped_you influenced_you
    you_read keeps_you_up makes_you_a outside_of_class free_time spare_time want_to_attend
    want_to_be like_to_attend want_to_become want_to_pursue want_to_work why_are_you_applying
    why_have_you_chosen why_did_you_choose why_should_we why_this why_us why_our good_fit
    good_candidate strong_candidate educational_opportunity prepare_for to_prepare prepared_for
    prepared_you learn_from learned_from learnt_from did_you_learn perspective extracurricular
    volunteering work_experience gratitude thankful grateful disagree disagreed disagreement
    changed_your_mind future_roommate matters_most joy favorite an_issue ethical experiment invent
    you_built you_made you_created you_designed you_wrote have_made have_built why_do_you_want
    why_would_you_like supplement you_deserve"""
)
# These may be asked of illness or poverty too, so every other word must be an everyday one.
_OPEN_SUBJECTS = Vocabulary(
    """why an_experience the_experience your_experience activity achievement interest plan future
    study course program major subject community value learned learnt lesson person influence
    influenced opportunity success work something difference change world team risk decision essay
    piq field profession quality goal career about_yourself your_story its_story you_handle
    you_describe advice conflict philosophy issue problem challenge failure track_of_time
    would_you_spend friends_describe mean_to does_it_mean discuss feedback a_place one_thing
    a_question the_question what_question you_enjoy you_love you_happy society impact reflect"""
)
_ANY_SUBJECT = Vocabulary(_SUBJECTS_OF_ESSAYS, _OPEN_SUBJECTS, "insight honors")
# The office's questions to its readers and referees, and its business with those it admitted.
_NOT_FOR_JUDGING = Vocabulary(
    """the_applicant this_applicant the_candidate this_candidate the_student this_student this_file
    he she his her recommend recommendation referee reader reviewer interviewer panel committee_note
    comment rating score rationale verdict flagged deny denied denial reject rejected admit admitted
    waitlist waitlisted decline declined declining withdraw withdrew withdrawing defer deferral
    deferring an_appeal your_appeal appeal_essay appeal_statement offer_of_admission our_offer
    your_offer other_offer deposit enrolled enroll enrol elsewhere another_college
    another_university another_institution another_school other_college other_university
    other_school instead housing hear_about heard_about survey application_process ineligible
    eligible why_not not_to this_form been_accepted were_accepted first_term first_semester
    essay_note essay_feedback we_chose continued_interest their_work your_first_year where_else
    did_you_think_of end_of_program post_program"""
)
# An essay is asked of everyone. These ask whether something is the case, and then for particulars.
_ASKS_FOR_DISCLOSURE = re.compile(
    r"^(?:(?:do|does|did|have|has|are|is|were|was|will) (?:you|your|there|any)(?! ever changed)"
    r"|if (?!you (?:could|(?:were|had) (?:to|an?|one|given)|are (?:selected|chosen))"
    r"|selected|chosen|awarded))"
    r"|\bif (?:yes|so|no|applicable)\b|\b(?:any|what) (?:\w+ )?(?:challenges|obstacles|barrier"
    r"|difficult|issues|problems|factor|gap|concern|events|changes|situations|reasons)"
    r"|\b(?:be aware|should know|into (?:account|consideration)|anything (?:else|that|which)"
    r"|(?:would|could|can) (?:we do to )?help you|held you back|who you are"
    r"|experience (?:of being|as)|come from|belong to)\b"
    # Why somebody did a thing is their own affair, unless the thing was to apply.
    r"|\bwhy (?:did|have|are|were) you (?!(?:decided? to )?(?:cho|appl|pick|select|interested"
    r"|want|an? |the |passionate|excited|drawn|stud|pursu|suit|ready|seeking|keen|motivated))"
)
# What follows only suggests subjects: “a challenge, whether of race, family or anything else”.
_SUGGESTIONS = re.compile(
    r"\b(?:whether|(?:this|it) (?:can|could|may|might) (?:be|include))\b[^.?]*", re.IGNORECASE
)
_IDIOMS = re.compile(
    r"\b(?:faith in (?:a|an|some\w+|your\w+|others?)|leap of faith|belief or idea|in need"
    r"|background identity interest|feel (?:most )?at home|an? race|good citizen\w*|global citizen"
    r"|(?:academic|educational|professional|research|technical) background|public health"
    r"|health (?:care|science\w*)|medical (?:school|career|field|degree|profession)"
    r"|support(?:ed)? (?:someone|others|a \w+|your (?:\w+ )?(?:goals?|application))"
    r"|(?:in|into) (?:your|the (?:student|applicant|candidate)) own words"
    r"|(?:living|alive) or (?:dead|not)|pay attention)\b"
)
# A college's name, as in “Why Folio?”, “at Folio College” or “Folio Supplement”.
_NAME = r"[A-Z][\w'’.&-]*+(?<!ed)(?<!ing)"
_NAMED = re.compile(
    rf"\b(?:(?i:at|attend|attending|join|choose|to|of|about)|(?P<why>(?i:why))) "
    rf"(?:the )?({_NAME}(?: {_NAME}){{0,3}})|\b({_NAME}) (?:College|University|Academy|Supplement)"
)
_DISCLOSES = re.compile(
    r"\b(?:diagnos\w+|disab\w+|wheelchair|depress\w+|anxiety|adhd|autis\w+|dyslex\w+|my (?:illness"
    r"|condition|treatment|surgery|medication|faith|religion|church|mosque|visa)|passed away|died"
    r"|foster|homeless|evict\w+|arrested|convict\w+|suspended|probation|asylum|refugee|afford"
    r"|income|unemployed|laid off|lost (?:his|her|their) job|in hospital|hospitali[sz]ed"
    r"|i (?:will |would )?(?:need|require) (?!to)|extra time|carer|therapy|divorce\w*|police"
    r"|i (?:was|am|fell) (?:ill|unwell|sick)|i was born|i identify|another (?:college|university))"
)
_OF_ANOTHER = re.compile(
    r"\b(?:(?:this|the) (?:applicant|candidate)|this student|(?<!would )recommend)\b|^(?:he|she) "
)
_OF_ONESELF = re.compile(r"\b(?:i|my|me|we|our)\b")
_WORD_LIMIT = re.compile(r"\d ?(?:words|char)", re.IGNORECASE)
_SHORTEST_WORDS = 8
_ANSWERS_READ, _CHARACTERS_READ = 30, 600
_LONGEST_QUESTION = 1000


def asks_for_essay(header: str) -> bool:
    return asking(header) is not Asks.NOT


@lru_cache(maxsize=10_000)
def asking(header: str) -> Asks:
    header = _SUGGESTIONS.sub("", header[:_LONGEST_QUESTION])
    words = _as_asked(header).split()
    if not _ASKS.is_in(words) or not is_for_judging(header):
        return Asks.NOT
    unknown = {word for word in words if not is_everyday(word)}
    names = list(_NAMED.finditer(header.replace("_", " ")))
    named = {word for name in names for word in plain_words(name[2] or name[3])}
    # After a bare “Why”, a name cannot be told from “Late” or “Absent”.
    is_sure = not unknown - named and not (words[0] == "why" and names and names[0]["why"])
    if _SUBJECTS_OF_ESSAYS.is_in(words):
        if not unknown or is_sure:
            return Asks.SURELY
        return Asks.PERHAPS if len(unknown - named) <= 1 + len(words) // 8 else Asks.NOT
    if unknown - named or not (_OPEN_SUBJECTS.is_in(words) or _WORD_LIMIT.search(header)):
        return Asks.NOT
    return Asks.SURELY if is_sure else Asks.PERHAPS


def is_for_judging(header: str) -> bool:
    """Tell that a heading asks neither of a person's private life nor of the office's business."""
    asked = _as_asked(header)
    return not (
        _NOT_FOR_JUDGING.is_in(asked.split())
        or is_personal(asked)
        or _ASKS_FOR_DISCLOSURE.search(asked)
    )


def names_a_subject(words: Sequence[str]) -> bool:
    return _ANY_SUBJECT.is_in(words)


def _as_asked(header: str) -> str:
    return _IDIOMS.sub("something", " ".join(plain_words(header)))


def read_like_essays(answers: Sequence[str], *, of_oneself: bool = True) -> bool:
    """Tell whether answers are sentences, about their writer, that mostly disclose nothing."""
    read = [answer[:_CHARACTERS_READ].lower() for answer in answers[:_ANSWERS_READ]]
    long = sum(text.count(" ") >= _SHORTEST_WORDS for text in read)
    others = sum(1 for text in read if _DISCLOSES.search(text) or _OF_ANOTHER.search(text))
    own = sum(1 for text in read if not of_oneself or _OF_ONESELF.search(text))
    return 2 * long > len(read) and 3 * own >= len(read) and 5 * others <= 2 * len(read)


def are_another_s(answers: Sequence[str]) -> bool:
    """Tell whether answers are mostly about the applicant, and so by somebody else."""
    read = [answer[:_CHARACTERS_READ].lower() for answer in answers[:_ANSWERS_READ]]
    return 2 * sum(1 for text in read if _OF_ANOTHER.search(text)) > len(read)
