"""An imported table's grade and diagnosis, and how the file was read."""

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QDialog, QSizePolicy, QTextBrowser

from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Follower
from mcviz.gui.panels.learn_page.report_text import FULL_REPORT, brief_report, full_report
from mcviz.gui.widgets.small import STRETCH, action_button, button, column, combo, described, label, row
from mcviz.gui.window_model import Model
from mcviz.homework.graded_table import GradedTable
from mcviz.homework.layout.override import LAYOUT_HELP
from mcviz.homework.report import Report
from mcviz.homework.submission import CHECKED_TASK
from mcviz.render.theme import Theme


class BriefText(QTextBrowser):
    """It shows as many pieces as fit, so that it needs no scrolling."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(0)
        self._parts: tuple[str, list[str], str] = ("", [], "")

    def show_parts(self, opening: str, pieces: list[str], ending: str) -> None:
        self._parts = opening, pieces, ending
        trial = self.document().clone()
        shown = opening
        for piece in pieces:
            trial.setHtml(shown + piece + ending)
            trial.setTextWidth(self.maximumViewportSize().width())
            if trial.size().height() <= self.maximumViewportSize().height():
                shown += piece
        self.setHtml(shown + ending)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_parts(*self._parts)


class ReportPanel(Follower):
    watches = Aspect.TABLES
    reread_requested = Signal(str, str)
    """A layout override, and the rules."""

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.setObjectName("card")
        self._title = label(style="title")
        self.text = described(BriefText(), "Report", "Choose a state to inspect it.")
        self.text.anchorClicked.connect(self._select)
        self.reading = combo("Read it another way", f"Choose another reading, or type one. {LAYOUT_HELP}", {})
        self.reading.setEditable(True)
        self.reading.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.reading.activated.connect(self._reread)
        typed = self.reading.lineEdit()
        assert typed
        typed.setPlaceholderText("Read it another way…")
        typed.returnPressed.connect(self._reread)
        self.rules = combo(
            "Rules",
            "The rules to grade under.",
            {str(rules): f"{rules} rules" for rules in CHECKED_TASK.rule_sets},
        )
        self.rules.activated.connect(self._reread)
        for narrow in (self._title, self.reading):
            narrow.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout = column(
            self._title,
            self.text,
            self.reading,
            row(self.rules, action_button(actions["close table"], "Close", "")),
            spacing=6,
        )
        layout.setContentsMargins(10, 9, 8, 8)
        self.setLayout(layout)
        self._shown: tuple[Report | None, Theme | None] = (None, None)

    def refresh(self) -> None:
        subject, theme = self.model.subject, self.model.viewpoint.look.theme
        report = subject.report if isinstance(subject, GradedTable) else None
        if report is None or (report is self._shown[0] and theme is self._shown[1]):
            return
        same_file = self._shown[0] and self._shown[0].table.name == report.table.name
        override = self.reading.currentText() if same_file else ""
        self._shown = report, theme
        self._title.setText(report.table.name)
        self.text.show_parts(*brief_report(report, theme))
        self.rules.setCurrentIndex(self.rules.findData(report.rules))
        self.reading.clear()
        self.reading.addItems([offer.override for offer in report.table.alternatives])
        self.reading.view().setMinimumWidth(self.reading.view().sizeHintForColumn(0) + 20)
        self.reading.setCurrentIndex(-1)
        self.reading.setEditText(override)

    def _select(self, link: QUrl) -> None:
        if link.fragment() == FULL_REPORT:
            self._show_in_full()
        else:
            self.model.viewpoint.select(int(link.fragment()))

    def _show_in_full(self) -> None:
        report, theme = self._shown
        assert report and theme
        dialog = QDialog(self)
        dialog.setWindowTitle("The full report")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = described(QTextBrowser(openLinks=False), "The full report", "Choose a state to inspect it.")
        text.setHtml(full_report(report, theme))
        text.anchorClicked.connect(self._select)
        text.anchorClicked.connect(dialog.accept)
        layout = column(
            text, row(STRETCH, button("Close", "Close the full report.", dialog.accept, "primary"))
        )
        layout.setContentsMargins(16, 16, 16, 12)
        dialog.setLayout(layout)
        dialog.resize(640, min(600, self.window().height() - 60))
        dialog.open()

    def _reread(self) -> None:
        self.reread_requested.emit(self.reading.currentText(), self.rules.currentData())
