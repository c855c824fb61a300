"""The update that a hand causes; or, outside the run, what the agent and the optimum would do."""

from functools import partial

from mcviz.core import solver
from mcviz.core.files import csv_text
from mcviz.core.plots import Figure
from mcviz.core.states import ACTION_NAMES, STATES
from mcviz.gui.drawing.update import Update, Verdicts
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel


def explanation(model: Model) -> Update | Verdicts:
    if not (model.practising or model.report):
        return Update(model.setup, model.replay, model.frame)
    gamma = model.report.gamma if model.report else model.setup.gamma
    optimal, known = solver.best(model.rules, gamma), model.estimates
    rows = []
    for decision in model.deal.decisions[: model.frame.decided] if model.deal and model.frame else []:
        chance = known.policy[decision.state]
        agent = (
            {0: "stick", 1: "hit"}.get(chance, "either") if known.visited[decision.state] else "no estimate"
        )
        loss = optimal.v[decision.state] - optimal.q[decision.state, decision.action]
        best = [ACTION_NAMES[int(optimal.policy[decision.state])], f"{loss:.3f}" if loss else "none"]
        rows.append(
            [
                str(STATES[decision.state]),
                ACTION_NAMES[decision.action],
                agent,
                *(best if model.exact else "??"),
            ]
        )
    header = [
        "state",
        "you" if model.practising else "played",
        "table" if model.report else "agent",
        "optimal",
        "cost",
    ]
    if not model.practising:
        return Verdicts(
            "Each choice of the table, beside the optimal one and what any difference costs.", header, rows
        )
    prompt = "D deals again." if model.deal and model.deal.finished else "Hit (H) or stick (S)?"
    text = "Each choice reveals what the agent and the exact solution would do. The run is not touched."
    return Verdicts(f"{prompt} {text}", header, rows)


class UpdatePanel(Panel):
    name, title = "update", "The update"
    watches = Aspect.HAND

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.lay_out()

    def figure(self) -> Figure:
        replay = self.model.replay
        updates = replay.as_json()["updates"] if replay else []
        csv = partial(
            csv_text, ["t", "G", "W", "before", "after"], [list(update.values()) for update in updates]
        )
        return Figure(
            [[explanation(self.model)]], self.model.hand_caption, csv if replay else None, size=(900, 700)
        )

    def refresh(self) -> None:
        self.heading.setText(
            "Who would do what" if self.model.practising or self.model.report else self.title
        )
        super().refresh()
