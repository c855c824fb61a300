"""What the check of someone's own loop has found."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Follower
from mcviz.gui.widgets.small import action_button, column, described, label
from mcviz.gui.window_model import Model
from mcviz.render.theme import Theme
from mcviz.runs.recorded.verdict import Verdict


def _html(verdict: Verdict, theme: Theme) -> str:
    parts = [f"<p>{escape(verdict.summary)}</p>"]
    if verdict.cause:
        parts.append(f"<p><b>Likely cause</b><br>{escape(verdict.cause)}</p>")
    parts += [f'<p style="color:{theme.muted}">{escape(note)}</p>' for note in verdict.notes]
    return "".join(parts)


class VerdictPanel(Follower):
    watches = Aspect.STATUS

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.setObjectName("card")
        self.setMinimumWidth(190)
        self.word = label(style="figure")
        self.text = described(
            QTextBrowser(openLinks=False), "Verdict", "What the check of your loop has found."
        )
        self.text.document().setDocumentMargin(0)
        self.jump = action_button(actions["first wrong"], "Show the mistake", "primary")
        layout = column(self.word, self.text, self.jump, spacing=6)
        layout.setContentsMargins(10, 8, 8, 8)
        self.setLayout(layout)
        self._shown = ""

    def refresh(self) -> None:
        run, theme, verdict = self.model.run, self.model.viewpoint.look.theme, self.model.subject.judgement
        if verdict is None:
            return
        if verdict.passed is False:
            word, colour = verdict.word, theme.alert
        elif verdict.passed:
            word, colour = "Right so far" if run.loop_is_busy else verdict.word, theme.good
        else:
            word, colour = "Watching" if run.loop_is_busy else verdict.word, theme.muted
        html = _html(verdict, theme)
        # Setting the same text again would throw away the scrolling.
        if (shown := word + colour + html) != self._shown:
            self._shown, position = shown, self.text.verticalScrollBar().value()
            self.word.setText(word)
            self.word.setStyleSheet(f"color: {colour}")
            self.text.setHtml(html)
            self.text.verticalScrollBar().setValue(position)
        self.jump.setVisible(verdict.first_wrong is not None)
