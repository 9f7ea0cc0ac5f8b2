"""Leaves applicants' names out of a report, also where an essay or a note repeats them."""

import re
from collections.abc import Callable
from dataclasses import replace

from reviewer_app.records import Applicant, Case

_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_SPACED_LETTER = "[A-Za-zÀ-ԯḀ-ỿ]"  # Chinese has no word boundaries, so \b would miss a name


def without_names(case: Case) -> Case:
    mask = _masking(case.applicant, case.contrary)
    if mask is None:
        return case

    def unnamed(applicant: Applicant) -> Applicant:
        fields = {field: mask(text) for field, text in applicant.fields.items()}
        return replace(applicant, name="", fields=fields)

    return replace(
        case,
        applicant=unnamed(case.applicant),
        contrary=case.contrary and unnamed(case.contrary),
        notes=tuple(replace(note, text=mask(note.text)) for note in case.notes),
        resolution=case.resolution and replace(case.resolution, note=mask(case.resolution.note)),
    )


def _masking(*applicants: Applicant | None) -> Callable[[str], str] | None:
    """Return what blanks out each word of their names, keeping every passage's offsets."""
    names = [applicant.name for applicant in applicants if applicant and applicant.name]
    if not names:
        return None
    # Lower case is spared, so that "will" and "hope" stay in Will's and Hope's essays.
    words = {
        spelling
        for word in re.split(r"[\s,]+", " ".join(names))
        if len(word) > 1 and _NAME_WORD.fullmatch(word)
        for spelling in (word.title(), word.upper(), word[0].upper() + word[1:])
    }

    def mask(text: str) -> str:
        for word in sorted((word for word in words if word in text), key=len, reverse=True):
            whole = f"(?<!{_SPACED_LETTER}){re.escape(word)}(?!{_SPACED_LETTER})"
            text = re.sub(whole, "•" * len(word), text)
        return text

    return mask
