import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer_app.text.markup import plain_text
from reviewer_app.text.normalise import normalise
from reviewer_app.text.spans import LONGEST_PASSAGE, entry_spans, sentence_spans


def cut(split, text):
    return [text[start:end] for start, end in split(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Tan gave me 87.5, e.g. for maths. ", "I smiled 😀. ", "Why?"],
        ["It suits me. ", "I think so, and so do I. ", "My aunt is J. K. Lim."],
        ["A line that only\nwraps.\n", "A heading\n\n", "Goals:\n", "1. Run.\n", "- Rest"],
        ["我喜欢数学。", "我也喜欢物理。"],
    ],
)
def test_sentences(sentences):
    assert cut(sentence_spans, "".join(sentences)) == [each.strip() for each in sentences]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("Captain, Rowing, 2024\n\nMember, Choir", ["Captain, Rowing, 2024", "Member, Choir"]),
        ("Captain, Rowing, 2024", ["Captain, Rowing, 2024"]),
        ("Captain, Rowing; Member, Choir |", ["Captain, Rowing", "Member, Choir"]),
        ("deep learning, graphs", ["deep learning", "graphs"]),
        ("• Chess\n- Band\n2) Choir", ["Chess", "Band", "Choir"]),
        ("1. Chess, 2024 2. Band", ["Chess, 2024", "Band"]),
    ],
)
def test_entries(text, entries):
    assert cut(entry_spans, text) == entries


@pytest.mark.parametrize("unit", ["word ", "字", "好。", "(a. ", "It ran. "])
def test_a_very_long_text_is_cut_and_all_kept(unit):
    text = (unit * 4000).strip()
    passages = cut(sentence_spans, text)
    assert max(map(len, passages)) <= LONGEST_PASSAGE
    assert "".join(passages).replace(" ", "") == text.replace(" ", "")


@given(st.text('aI .!?\n"(-1;,😀。é\t', max_size=120))
def test_passages_are_trimmed_and_in_order_and_sentences_lose_nothing(text):
    for split in (sentence_spans, entry_spans):
        offsets = [offset for span in split(text) for offset in span]
        assert offsets == sorted(offsets)
        assert all(passage and passage == passage.strip() for passage in cut(split, text))
    assert "".join("".join(cut(sentence_spans, text)).split()) == "".join(text.split())


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)
    assert not set(normalise(text)) & set("\r\0\ufeff")


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        ("<p>One &amp; <b>two</b>.</p>\n<p>It&#39;s&nbsp;so.</p>", "One & two.\n\nIt's so."),
        ("One.<br>Two.<br /><br />Three.", "One.\nTwo.\n\nThree."),
        ("<ul><li>Chess</li> <li>Band</li></ul>", "Chess\nBand"),
        ("First<div>second</div>", "First\nsecond"),
        ('<div class="a"><style>p {}</style><![if x]>budget < $500</div>', "budget < $500"),
    ],
)
def test_html_becomes_plain_text(saved, text):
    assert plain_text(saved) == text


@pytest.mark.parametrize(
    "typed",
    [
        "budget < $500 and x > 3",
        "I typed <b>bold</b> &amp; it stayed.",
        "<b> was my first tag",
        "<p> and </p> wrap a paragraph; the <br> tag breaks a line.",
        "<script>alert(1)</script>",
    ],
)
def test_plain_text_stays_as_typed(typed):
    assert plain_text(typed) == typed
