import math
from dataclasses import replace

import pytest


def logit(chance):
    return math.log(chance / (1 - chance))


def chance_of(scorer, applicant, **fields):
    return scorer.assess([replace(applicant, fields={**applicant.fields, **fields})])[0].probability


def check_effects(scorer, applicant):
    """Each effect, and each what-if, is what deleting that text from the file does."""
    whole = logit(chance_of(scorer, applicant))
    explanation = scorer.explain([applicant])[0]
    assert max(abs(each.effect) for each in explanation.passages) > 1e-3
    for each in (*explanation.passages, *explanation.facts):
        field, start, end = each.passage
        text = applicant.fields[field]
        without = chance_of(scorer, applicant, **{field: text[:start] + text[end:]})
        assert each.effect == pytest.approx(whole - logit(without), abs=1e-4)
        assert scorer.what_if(applicant, [each.passage]) == pytest.approx(without, abs=1e-5)
