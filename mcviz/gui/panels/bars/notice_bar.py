"""A message, an error or a progress bar, floating over the bottom of the window."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.messages import Notice
from mcviz.gui.widgets.small import button, column, label, row
from mcviz.gui.window_model import Model

_LINGER_MS = 9000


class NoticeBar(QFrame):
    def __init__(self, model: Model, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("notice")
        self._model = model
        self._shown: Notice | None = None
        self.text = label(wrap=True)
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self.offer = button("Accept", "Or press Ctrl+Enter. Esc dismisses this.", self.accept, "primary")
        self._dismiss = button(
            "Dismiss", "Close this message. (Esc)", lambda: model.messages.tell(None), "quiet"
        )
        layout = row(column(self.text, self._bar), self.offer, self._dismiss, spacing=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 8, 10, 8)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._timer.timeout.connect(lambda: model.messages.tell(None))
        model.changed.connect(self._refresh)
        self.hide()

    def accept(self) -> None:
        if self._shown and self._shown.offer:
            action = self._shown.offer[1]
            self._model.messages.tell(None)
            action()

    def let_error_go(self) -> None:
        """An error waits for the user to come back, and lingers only from their next command."""
        if self._shown and self._shown.error and not self._timer.isActive():
            self._timer.start()

    def place(self) -> None:
        parent, theme = self.parentWidget(), self._model.viewpoint.look.theme
        assert parent
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + theme.px(
            250 if self.offer.isVisible() else 125
        )
        width = min(max(wanted, theme.px(400)), parent.width() * 2 // 3)
        height = self.heightForWidth(width)
        self.setGeometry(
            (parent.width() - width) // 2, parent.height() - height - theme.px(50), width, height
        )
        self.raise_()

    def _refresh(self, aspects: Aspect) -> None:
        notice, busy = self._model.messages.notice, self._model.messages.busy
        if busy and not (notice and notice.error):
            notice = busy
        if notice is not self._shown:
            self._timer.stop()
            self._shown = notice
            self.setVisible(notice is not None)
            if notice:
                self._fill(notice)
        if notice and aspects & (Aspect.NOTICE | Aspect.VIEW):
            self.place()

    def _fill(self, notice: Notice) -> None:
        self.text.setText(notice.text)
        self.offer.setVisible(notice.offer is not None)
        self.offer.setText(notice.offer[0] if notice.offer else "")
        self.offer.setAccessibleName(self.offer.text() or "Accept")
        self._dismiss.setVisible(notice.progress is None)
        self._bar.setVisible(notice.progress is not None)
        self._bar.setValue(round(1000 * (notice.progress or 0)))
        if self.property("error") != notice.error:
            self.setProperty("error", notice.error)
            self.style().polish(self)
        if not (notice.error or notice.lasting or notice.progress is not None):
            self._timer.start()
