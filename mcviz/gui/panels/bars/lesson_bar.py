"""A lesson's step: what to watch, its question, and the answer once revealed."""

from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Follower
from mcviz.gui.widgets.small import STRETCH, action_button, column, label, row
from mcviz.gui.window_model import Model


class LessonBar(Follower):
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
        step, revealed = self.model.lesson.step, self.model.lesson.revealed
        if step:
            self._title.setText(f"{step.lesson.title}  ·  {step.index + 1} of {len(step.lesson.steps)}")
            # The answer takes the text's place, so that the panels keep their room.
            shown = {
                self.text: "" if revealed else step.text,
                self.question: step.question,
                self.answer: step.answer if revealed else "",
            }
            for part, text in shown.items():
                part.setText(text)
                part.setVisible(bool(text))
            onward = "Next" if not step.is_last else "Next lesson" if step.beside(1) else "Finish"
            self.forward.setText("Reveal" if step.question and not revealed else onward)
