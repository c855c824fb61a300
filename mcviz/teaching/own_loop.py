"""Someone's own recorded loop as a subject."""

from dataclasses import dataclass

from mcviz.engine.tables import Snapshot
from mcviz.runs.history import History
from mcviz.runs.recorded.own_history import OwnHistory
from mcviz.runs.recorded.verdict import Verdict
from mcviz.teaching.learning_run import LearningRun
from mcviz.teaching.subject import PanelName


@dataclass(frozen=True, eq=False)
class OwnLoop(LearningRun):
    history: OwnHistory

    player = "table"
    episode_heading = "Your hand"

    @property
    def invitation(self) -> str:
        return "Waiting for your loop's first hand."

    @property
    def judgement(self) -> Verdict:
        return self.history.assessment.verdict

    def panels(self, presenting: bool) -> tuple[PanelName, ...]:
        usual = super().panels(presenting)
        return tuple(PanelName.VERDICT if name is PanelName.SETUP else name for name in usual)


def run_as_subject(
    history: History, snapshot: Snapshot, position: int, answers_hidden: bool = False
) -> LearningRun:
    if isinstance(history, OwnHistory):
        return OwnLoop(history, snapshot, position, answers_hidden=answers_hidden)
    return LearningRun(history, snapshot, position, answers_hidden=answers_hidden)
