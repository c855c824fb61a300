"""An imported table's grade and diagnosis, and how the file was read."""

from html import escape

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QTextBrowser

from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Follower
from mcviz.gui.widgets.small import action_button, column, combo, described, label, row
from mcviz.gui.window_model import Model
from mcviz.homework.graded_table import GradedTable
from mcviz.homework.layout.override import LAYOUT_HELP
from mcviz.homework.report import Report
from mcviz.homework.submission import CHECKED_TASK
from mcviz.render.theme import Theme

_LISTED = 12


def report_html(report: Report, theme: Theme) -> str:
    def link(state: tuple[int, ...]) -> str:
        style = f"color:{theme.accent};text-decoration:none"
        return f'<a href="#{CHECKED_TASK.states.index(state)}" style="{style}">{state}</a>'

    def section(title: str, body: str, colour: str = theme.ink) -> str:
        return f'<p><b style="color:{colour}">{escape(title)}</b><br>{body}</p>'

    def listed(items: list[str], separator: str) -> str:
        rest = [f"and {len(items) - _LISTED} more"] if len(items) > _LISTED else []
        return separator.join([*items[:_LISTED], *rest])

    parts = [f"<p><b>{escape(report.verdict)}</b></p>"]
    parts += [
        section(each.title, escape(each.evidence), theme.alert if each.is_bug else theme.good)
        for each in report.findings
    ]
    if report.best_fit:
        parts.append(
            section(
                "Best fit",
                escape(f"The values are {report.value_error:.4f} from those of {report.best_fit.name}."),
            )
        )
    if report.wrong_cells:
        cells = [
            f"{link(cell.state)}: {cell.cost:.5f}{', a near-tie' if cell.near_tie else ''}"
            for cell in report.wrong_cells
        ]
        parts.append(section("Wrong cells, by cost per hand", listed(cells, "<br>")))
    if report.missing_states:
        parts.append(
            section("Missing states", listed([link(state) for state in report.missing_states], ", "))
        )
    return "".join([*parts, section("How it was read", escape(report.layout))])


class ReportPanel(Follower):
    watches = Aspect.TABLES
    reread_requested = Signal(str, str)
    """A layout override, and the rules."""

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.setObjectName("card")
        self._title = label(style="title")
        self.text = described(QTextBrowser(openLinks=False), "Report", "Choose a state to inspect it.")
        self.text.document().setDocumentMargin(0)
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
        self.text.setHtml(report_html(report, theme))
        self.rules.setCurrentIndex(self.rules.findData(report.rules))
        self.reading.clear()
        self.reading.addItems([offer.override for offer in report.table.alternatives])
        self.reading.view().setMinimumWidth(self.reading.view().sizeHintForColumn(0) + 20)
        self.reading.setCurrentIndex(-1)
        self.reading.setEditText(override)

    def _select(self, link: QUrl) -> None:
        self.model.viewpoint.select(int(link.fragment()))

    def _reread(self) -> None:
        self.reread_requested.emit(self.reading.currentText(), self.rules.currentData())
