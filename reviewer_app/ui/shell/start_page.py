"""What a person sees before any workspace is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from reviewer_app.core.paths import is_server
from reviewer_app.core.settings import current_person
from reviewer_app.ui.state.preferences import LivePreferences
from reviewer_app.ui.widgets.controls import (
    STRETCH,
    app_icon,
    button,
    card,
    column,
    label,
    literal,
    row,
    scroller,
)
from reviewer_app.ui.widgets.links import Line, LineGroup


class StartPage(QWidget):
    files_wanted = Signal()
    workspace_wanted = Signal()
    committee_wanted = Signal()
    sample_wanted = Signal()
    name_wanted = Signal()
    recent_chosen = Signal(str)

    def __init__(self, preferences: LivePreferences) -> None:
        super().__init__()
        self._preferences = preferences
        icon = label()
        icon.setPixmap(app_icon().pixmap(56))
        tagline = "A second opinion on admission decisions. You decide; nothing leaves your office."
        title = row(
            icon,
            column(label("Second Reader", "title"), label(tagline, "muted"), spacing=0),
            spacing=14,
        )
        title.setStretch(1, 1)
        self.sample = button("Try the sample", self.sample_wanted.emit, "primary")
        self.open_files = button("Open applicant files…", self.files_wanted.emit, "primary")
        drop = QFrame()
        drop.setProperty("kind", "drop")
        kinds = "Drop them here, or choose them: Excel, CSV or JSON, with any PDF or Word essays."
        drop.setLayout(
            column(
                label("Your applicants", "heading"),
                label(kinds),
                STRETCH,
                row(self.open_files, STRETCH),
                margin=18,
                spacing=8,
            )
        )
        about = "Look around with 600 fictional applicants and a model trained on them."
        sample = card(
            label("New here?", "heading"),
            label(about),
            STRETCH,
            row(self.sample, STRETCH),
            margin=18,
            spacing=8,
        )
        self.recent = LineGroup("Recent workspaces")
        self.person = button("", self.name_wanted.emit, "link")
        other = button("Open a workspace…", self.workspace_wanted.emit)
        join = button("Join a committee…", self.committee_wanted.emit)
        middle = QWidget(maximumWidth=760)
        middle.setLayout(
            column(
                title,
                row(drop, sample, spacing=14),
                self.recent,
                row(other, join, STRETCH, self.person),
                spacing=22,
            )
        )
        across = row(STRETCH, middle, STRETCH)
        across.setStretch(1, 100)
        layout = column(STRETCH, across, STRETCH, STRETCH, margin=20)
        layout.setAlignment(icon, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(scroller(layout)))
        preferences.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.person.setText(literal(f"Reading as {current_person()}. Change"))
        lines = [
            Line(_described(location), partial(self.recent_chosen.emit, location))
            for location in self._preferences.current.recent
        ]
        self.recent.show_lines(
            lines or [Line("None yet. Opening applicant files makes one.", kind="muted")]
        )


def _described(location: str) -> str:
    return location if is_server(location) else f"{Path(location).stem}  ·  {Path(location).parent}"
