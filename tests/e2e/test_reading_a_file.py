"""The page: highlights where they belong, text that stays text, and what-if."""

import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar, QWidget

from model_export.data.examples import choose_examples
from model_export.export.bundle import make_bundle
from model_export.options import Options
from reviewer_app.cli.main import main
from reviewer_app.reports.highlights import shades
from reviewer_app.reports.reasons import account_of
from reviewer_app.ui.widgets.theme import DARK, LIGHT, theme
from tests.tiny import tiny_cohort, tiny_rows, write_rows

MARKUP = "<b>Zoë</b> &amp; <img src=x>"
AWKWARD = (
    f"😀😀 I met {MARKUP} at a café. 我设计了一个水泵。\n\n"
    "I led a team 👩‍👩‍👧 that repaired the kiln."
)


def selected(officer):
    return officer.page.textCursor().selectedText()


def test_awkward_text_stays_text_with_its_highlights_aligned(officer, rows, bundle_file, tmp_path):
    awkward = [rows[0] | {"Name": MARKUP, "PIQ1": AWKWARD}, *rows[1:]]
    file, workspace = write_rows(tmp_path / "a.csv", awkward), tmp_path / "cycle"
    assert main(["import", str(workspace), str(file), "--model", str(bundle_file)]) == 0
    officer.open_workspace(workspace)
    officer.press("Y")
    case = officer.reading.case
    assert MARKUP in officer.room.spread.first.title.text() and MARKUP in officer.page.toPlainText()
    for weight in case.explanation.passages:
        field, start, end = weight.passage
        officer.page.go_to(weight.passage)
        assert selected(officer) == case.applicant.fields[field][start:end]
        assert officer.page.selected_passage() == weight.passage
    for each in officer.window.findChildren(QLabel):
        assert "Zoë" not in each.text() or each.textFormat() == Qt.TextFormat.PlainText


def test_highlights_switch_and_a_key_visits_each_in_turn(auditor):
    auditor.press("V")
    case = auditor.reading.case
    attended = [
        case.applicant.fields[f][a:b] for (f, a, b), *_ in shades(case.explanation, "attention")
    ]
    assert "where the network looked" in auditor.words()
    assert len(auditor.room.spread.first.map.ticks()) == len(attended)
    visited = []
    for _ in range(len(attended) + 1):
        auditor.press("H")
        visited.append(selected(auditor))
    assert visited == [*attended, attended[0]]
    auditor.press("V")
    assert "for or against, by being there" in auditor.words()
    assert {(each.style.sign, each.style.symbol[0]) for *_, each in auditor.page.placed} <= {
        (1, "+"),
        (-1, "−"),
    }
    auditor.press("H")
    assert auditor.page.signs()
    assert not any(each.format.fontUnderline() for each in auditor.page.extraSelections())
    auditor.press("V")
    assert auditor.page.extraSelections() == []


def test_each_reason_leads_to_its_place(auditor):
    account = account_of(auditor.reading.case, auditor.reading.columns)
    assert (
        account.start + sum(each.points for each in account.reasons) + account.rest == account.end
    )
    assert account.reasons and "The typical applicant" in auditor.words()
    for reason in account.reasons:
        auditor.click(reason.text[:40])
        assert auditor.page.selected_passage().overlaps(reason.place)


def test_what_if_moves_by_the_effect_and_changes_no_record(auditor):
    auditor.pick(auditor.room.queue.shows, "Everyone")
    while not 0.2 < auditor.reading.case.assessment.probability < 0.8:
        auditor.click("Next")
    case, store = auditor.reading.case, auditor.presenter.review._store
    revision, probability = store.revision(), case.assessment.probability
    auditor.click("What if")
    dialog = auditor.dialog()

    def chance():
        auditor.settle()
        return float(dialog.after.detail.text().split("%")[0]) / 100

    dialog.passages.item(0).setCheckState(Qt.CheckState.Unchecked)
    effect = max((each.effect for each in case.explanation.passages), key=abs)
    expected = 1 / (1 + math.exp(effect - math.log(probability / (1 - probability))))
    assert chance() == pytest.approx(expected, abs=0.001)
    auditor.click("Start again")
    assert chance() == pytest.approx(probability, abs=0.001)
    chances = []
    for best in (True, False):
        for dial, control in dialog.dials:
            if dial.choices:
                control.setCurrentIndex(0 if best else 4)
        chances.append(chance())
    assert chances[0] > chances[1]
    assert store.revision() == revision


def test_names_can_be_hidden_everywhere(auditor):
    while auditor.reading.case.contrary is None:
        auditor.press("J")
    assert "Fictional Applicant" in auditor.words()
    auditor.menu("Hide names")
    assert "Fictional Applicant" not in auditor.words()
    auditor.press("C")
    assert auditor.presenter.pair and "Fictional Applicant" not in auditor.words()


def test_zoom_theme_and_layout_are_remembered(reader, officers, workspace):
    height, line = reader.page.document().size().height(), reader.room.side.note_caption.height()
    reader.menu("Larger text")
    assert reader.room.side.note_caption.height() > line
    reader.menu("Dark")
    reader.room.setSizes([400, 600, 366])
    widths = reader.room.sizes()
    assert reader.page.document().size().height() > height
    reader.menu("Close workspace")
    reader.window.close()
    theme().choose("light")
    again = officers()
    again.open_workspace(workspace)
    assert theme().colours is DARK and again.window.preferences.current.zoom == 1
    assert again.room.sizes()[0] == widths[0]


def test_it_fits_a_small_laptop_and_every_control_has_a_name(auditor):
    auditor.press("C")
    for key in ("Ctrl+1", "Ctrl+3", "Ctrl+1", "Esc"):
        auditor.press(key)
        least = auditor.window.minimumSizeHint()
        assert least.width() <= 683 and least.height() <= 344  # 1366 by 768 at 200%
        for each in auditor.window.findChildren(QWidget):
            takes_focus = each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
            if each.isVisible() and takes_focus:
                worded = isinstance(each, QAbstractButton | QLabel | QTabBar)
                assert each.accessibleName() or (worded and each.text()), each


def test_the_shortcut_sheet_lists_the_keys_of_the_menus(reader):
    reader.menu("Keyboard shortcuts")
    keys = dict(reader.dialog().table.rows)
    assert (keys["Next applicant"], keys["Nearest contrary case"]) == ("J", "C")


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_text_meets_wcag_aa(colours):
    def luminance(colour):
        channels = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    def contrast(first, second):
        darker, lighter = sorted(map(luminance, (first, second)))
        return (lighter + 0.05) / (darker + 0.05)

    c = colours
    shades = (*c.attention, *c.helps, *c.hurts, c.mark, c.found)
    for ground in (c.window, c.paper, c.selected, c.notice):
        assert all(
            contrast(style, ground) >= 4.5 for style in (c.text, c.muted, c.accent, c.yes, c.no)
        )
    assert all(contrast(c.text, shade) >= 4.5 for shade in shades)
    assert all(contrast(c.paper, shade) >= 1.4 for shade in shades) or not c.dark
    assert contrast(c.on_accent, c.accent) >= 4.5
    assert contrast(c.edge, c.paper) >= 3 and contrast(c.edge, c.window) >= 3


def test_text_that_a_paper_model_left_unread_is_struck_through(
    officer, rows, tmp_path, narrow_paper
):
    bundle = make_bundle(choose_examples(tiny_cohort(), None, 0), Options("paper", "cpu", epochs=1))
    (tmp_path / "paper.srmodel").write_bytes(bundle.content)
    essay = " ".join(f"I built kiln number {number}." for number in range(12))
    newcomer = tiny_rows(1, seed=9)[0] | {"Applicant ID": "new", "PIQ1": essay}
    officer.open_files(
        write_rows(tmp_path / "a.csv", [newcomer, *rows]), tmp_path / "paper.srmodel"
    )
    officer.press("Y")
    struck = [
        s.cursor.selectedText() for s in officer.page.extraSelections() if s.format.fontStrikeOut()
    ]
    assert struck == ["I built kiln number 10.", "I built kiln number 11."]
    assert "Not&nbsp;read" in officer.words()
    officer.press("J")
    officer.press("Y")
    assert "Withheld" in officer.words() and "may have been trained on" in officer.words()


def test_a_narrow_window_shows_the_list_by_itself(auditor):
    auditor.window.resize(683, 344)
    auditor.settle()
    assert auditor.page.isVisible() and not auditor.room.queue.isVisible()
    auditor.click("List")
    assert auditor.room.queue.isVisible() and not auditor.page.isVisible()
    auditor.press("L")
    auditor.window.resize(1366, 728)
    auditor.settle()
    assert auditor.page.isVisible() and auditor.room.queue.isVisible()
