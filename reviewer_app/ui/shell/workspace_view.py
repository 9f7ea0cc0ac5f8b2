"""An open workspace: its tabs, its stage and mode, and what there is to know about it."""

from PySide6.QtWidgets import QComboBox, QFrame, QStackedWidget, QTabBar, QWidget

from reviewer_app.core.phrases import listed
from reviewer_app.reports.insights.sections import InsightInput
from reviewer_app.reports.wording import FICTIONAL, stage_words
from reviewer_app.review.insights import insights_input
from reviewer_app.review.lists.views import OF_FLAGS, View
from reviewer_app.review.session import Review
from reviewer_app.ui.admin.flag_settings import FlagSettingsDialog
from reviewer_app.ui.exporting.export_dialog import ExportDialog, preview_decisions
from reviewer_app.ui.importing.roles_dialog import change_roles
from reviewer_app.ui.insights.pane import InsightsPane
from reviewer_app.ui.model.pane import ModelPane
from reviewer_app.ui.reading.committee_view import CommitteeView
from reviewer_app.ui.reading.room import Room
from reviewer_app.ui.state.preferences import LivePreferences
from reviewer_app.ui.state.presenter import Presenter
from reviewer_app.ui.widgets.banner import Banner
from reviewer_app.ui.widgets.controls import STRETCH, button, column, label, row
from reviewer_app.ui.widgets.message_boxes import ask, present, tell
from reviewer_app.ui.widgets.tasks import Tasks

READ, INSIGHTS, MODEL = range(3)
_LIST_MEANWHILE = (
    "The flags are provisional: the model has not assessed everyone yet. So that you keep your "
    "place, a list of flags changes only when you update it."
)
_LIST_BEHIND = "The model has now assessed everyone. Update the list to see all its flags."
_INSIGHTS_MEANWHILE = (
    "The flags are provisional, and the model's figures are left out, until its assessments of "
    "everyone are in the list."
)


class WorkspaceView(QWidget):
    def __init__(self, review: Review, tasks: Tasks, preferences: LivePreferences) -> None:
        super().__init__()
        self._preferences = preferences
        self._charted: object = None
        presenter = self.presenter = Presenter(review, tasks, self)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setObjectName("tabs")
        self.tabs.setAccessibleName("Views")
        self.fictional = label("Fictional sample", "notice", wrap=False)
        self.fictional.setToolTip(FICTIONAL)
        self.stages = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.stages.setAccessibleName("Stage")
        self.stages.activated.connect(lambda: presenter.set_stage(self.stages.currentData()))
        self.blind = button("Read blind", lambda: presenter.set_auditing(False))
        self.blind.setToolTip("Other opinions on an applicant stay hidden until you have decided")
        self.audit = button("Audit", lambda: presenter.set_auditing(True))
        self.audit.setToolTip("See every decision, assessment and flag. This is recorded.")
        for mode in (self.blind, self.audit):
            mode.setCheckable(True)
            mode.clicked.connect(self._show_overview)
        self.export = button("Export…", self.choose_export)
        self.committee = button("Committee view", self.show_committee)
        for control in (self.fictional, self.committee):
            control.hide()  # until the overview says otherwise
        bar = QFrame()
        bar.setProperty("kind", "bar")
        layout = row(
            self.tabs,
            STRETCH,
            self.fictional,
            self.stages,
            self.blind,
            self.audit,
            self.committee,
            self.export,
        )
        layout.setContentsMargins(6, 0, 8, 0)
        bar.setLayout(layout)
        self.audit_offer = Banner(
            "This cycle is already decided. Auditing shows every decision beside the model's "
            "view; it is not blind, and is recorded.",
            "Audit and see the flags",
            lambda: presenter.set_auditing(True),
        )
        self.no_model = Banner(
            "There is no model yet, so flags come from comparing similar applicants alone. "
            "A model trained on your past decisions adds a second opinion and highlights.",
            "Train or load a model",
            lambda: self.tabs.setCurrentIndex(MODEL),
        )
        self.paused = Banner(
            "Finding flags and assessing are paused. What was done is kept.",
            "Resume",
            presenter.reload,
        )
        self.provisional = Banner("", "Update the list", presenter.background.take_in)
        self.doubts = Banner("", "Review the columns", self.change_roles)
        self.notes, self.announcement = Banner(""), Banner("")
        self.room, self.insights = Room(presenter, preferences), InsightsPane(tasks)
        self.model = ModelPane(presenter, preferences)
        self._pages = QStackedWidget()
        for words, page in (
            ("Read", self.room),
            ("Insights", self.insights),
            ("Model", self.model),
        ):
            self.tabs.addTab(words)
            self._pages.addWidget(page)
        banners = (
            self.audit_offer,
            self.doubts,
            self.paused,
            self.provisional,
            self.notes,
            self.announcement,
            self.no_model,
        )
        whole = column(bar, *banners, self._pages, spacing=0)
        whole.setStretchFactor(self._pages, 1)
        self.setLayout(whole)
        presenter.decided.connect(self.audit_offer.dismiss)  # they came to read
        presenter.announced.connect(self._announce)
        presenter.background.moved.connect(self._show_overview)
        presenter.queue_changed.connect(self._show_provisional)
        self.tabs.currentChanged.connect(self._turn_to)
        self.insights.chosen.connect(self._list_chosen)
        presenter.overview_changed.connect(self._show_overview)
        presenter.overview_changed.connect(self._update_insights)

    def toggle_auditing(self) -> None:
        self.presenter.set_auditing(not self.presenter.review.auditing)

    def choose_export(self) -> None:
        if self.presenter.queue is not None:
            present(ExportDialog(self, self.presenter))

    def choose_decisions_export(self) -> None:
        preview_decisions(self, self.presenter)

    def change_roles(self) -> None:
        change_roles(self, self.presenter)

    def choose_flag_settings(self) -> None:
        present(FlagSettingsDialog(self, self.presenter))

    def show_committee(self) -> None:
        """Put the flagged or resolved list on screen, with its filters, before the room."""
        presenter = self.presenter
        if not presenter.review.auditing:
            question = (
                "The committee view shows every decision and flag, so it is a part of auditing."
            )
            ask(
                self,
                question,
                {"Start auditing": lambda: presenter.set_auditing(True, self._convene)},
            )
        elif presenter.view.show in OF_FLAGS:
            self._convene()
        else:
            presenter.set_view(View(show="flagged"))
            presenter.after_refresh(self._convene)

    def _convene(self) -> None:
        if self.presenter.queue:
            CommitteeView(self, self.presenter, self._preferences).showFullScreen()
        else:
            tell(self, "There are no flagged cases in this list to put before a committee.")

    def _announce(self, text: str) -> None:
        self.announcement.offer(True, text)

    def _turn_to(self, tab: int) -> None:
        if tab == INSIGHTS:  # never show, even for a moment, what an earlier mode allowed
            self.insights.show_message("Working this out…")
            self._charted = None
        self._pages.setCurrentIndex(tab)
        self._show_provisional()
        self._update_insights()

    def _list_chosen(self, title: str, ids: list[str]) -> None:
        self.presenter.set_view(View(chosen=tuple(ids), chosen_title=title))
        self.tabs.setCurrentIndex(READ)

    def _update_insights(self) -> None:
        review = self.presenter.review
        if self.tabs.currentIndex() != INSIGHTS or (
            review.findings and review.findings is self._charted
        ):
            return
        self._charted = review.findings

        def show(found: InsightInput | str) -> None:
            if isinstance(found, str):
                self.insights.show_message(found)
            else:
                self.insights.show_insights(found)

        self.presenter.tasks.run(lambda: insights_input(review), show, owner=self)

    def _show_provisional(self) -> None:
        overview, background = self.presenter.overview, self.presenter.background
        tab = self.tabs.currentIndex()
        if not overview or not overview.waiting:
            self.provisional.offer(False)
        elif tab == INSIGHTS:
            self.provisional.offer(True, _INSIGHTS_MEANWHILE)
        else:
            words = _LIST_BEHIND if background.finished else _LIST_MEANWHILE
            self.provisional.offer(tab == READ and overview.auditing, words)
        self.provisional.act.setVisible(background.has_more)

    def _show_overview(self) -> None:
        if (overview := self.presenter.overview) is None:
            return
        self.fictional.setVisible(overview.fictional)
        if list(overview.stages) != [self.stages.itemData(i) for i in range(self.stages.count())]:
            self.stages.clear()
            for stage in overview.stages:
                self.stages.addItem(f"{stage_words(stage)} stage", stage)
        self.stages.setCurrentIndex(self.stages.findData(overview.stage))
        self.blind.setChecked(not overview.auditing)
        self.audit.setChecked(overview.auditing)
        for control in (self.blind, self.audit, self.export):
            control.setVisible(overview.can_audit)
        self.committee.setVisible(overview.auditing)
        self.audit_offer.offer(overview.already_decided)
        self.doubts.offer(bool(overview.doubts), listed(overview.doubts, 2, " "))
        self.paused.offer(self.presenter.background.paused)
        self._show_provisional()
        self.no_model.offer(overview.auditing and not overview.has_model)
        self.notes.offer(bool(overview.model_notes), " ".join(overview.model_notes))
