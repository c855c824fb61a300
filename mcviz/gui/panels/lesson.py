"""A lesson's step: what to watch, its question, and the answer once revealed."""

from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Watcher
from mcviz.gui.widgets import STRETCH, action_button, column, label, row


class LessonBar(Watcher):
    watches = Aspect.LAYOUT

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.setObjectName("lesson")
        self._title = label(style="title")
        self.text, self.question = label(style="prose", wrap=True), label(style="question", wrap=True)
        self.answer = label(style="prose", wrap=True)
        self.forward = action_button(actions["click forward"], "Next", "primary")
        self.back = action_button(actions["click back"], "Back", "")
        header = row(
            self._title,
            STRETCH,
            action_button(actions["end lesson"], "End lesson"),
            self.back,
            self.forward,
            spacing=6,
        )
        layout = column(header, self.text, self.question, self.answer)
        layout.setContentsMargins(14, 7, 8, 10)
        self.setLayout(layout)

    def refresh(self) -> None:
        scene, revealed = self.model.scene, self.model.revealed
        if scene:
            self._title.setText(f"{scene.lesson.title}  ·  {scene.index + 1} of {len(scene.lesson.steps)}")
            # The answer takes the text's place, so that the panels keep their room.
            shown = {
                self.text: scene.text * (not revealed),
                self.question: scene.question,
                self.answer: scene.answer * revealed,
            }
            for part, text in shown.items():
                part.setText(text)
                part.setVisible(bool(text))
            onward = "Next" if not scene.is_last else "Next lesson" if scene.beside(1) else "Finish"
            self.forward.setText("Reveal" if scene.question and not revealed else onward)
