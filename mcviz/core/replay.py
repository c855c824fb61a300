"""One episode laid open: its cards, its decisions and each step of its update."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from mcviz.core.blackjack import hand_of
from mcviz.core.chance import keys_for
from mcviz.core.learning import NO_WATCH, backward_pass, make_agent
from mcviz.core.methods import Learning, probability
from mcviz.core.setup import Setup
from mcviz.core.sources import SOURCES
from mcviz.core.states import ACTION_NAMES, HIT, STATES, STICK
from mcviz.core.tables import Record, Records, Snapshot, Tables, V


class Decision(NamedTuple):
    state: int
    action: int
    reason: str
    """greedy, exploring, forced start, behaviour policy or policy; or who chose, outside a run."""
    chance: float
    """The probability with which this action was drawn."""
    q: tuple[float | None, float | None]
    """The estimates for sticking and hitting at that moment."""
    weighted: bool
    """Whether they come from weighted sampling, where an action can have been tried and have none."""


class Change(NamedTuple):
    """One update of one estimate. N and C are as they stand afterwards."""

    before: float | None
    after: float
    N: int
    C: float


class BackwardStep(NamedTuple):
    t: int
    state: int
    action: int
    reward: float
    G: float
    W: float
    """The ratio of the steps after t, which weights this step's Q."""
    next_W: float
    q: Change | None
    v: Change | None
    policy_before: float
    tables: Tables
    """As they stand after this step."""

    @property
    def policy_after(self) -> float:
        return float(self.tables.policy[self.state])


@dataclass(frozen=True, eq=False)
class Deal:
    """A hand. Cards are in the order received; the dealer's first is the one showing."""

    player_cards: list[int]
    dealer_cards: list[int]
    decisions: list[Decision]
    reward: float
    looks: int
    """A seed for the suits and faces, which the game ignores."""

    @property
    def finished(self) -> bool:
        stuck = any(decision.action == STICK for decision in self.decisions)
        return stuck or hand_of(self.player_cards).bust


@dataclass(frozen=True, eq=False)
class Replay(Deal):
    setup: Setup
    before: Snapshot
    steps: list[BackwardStep]
    """In the order made, so from the last decision back."""

    @property
    def episode(self) -> int:
        return self.before.episodes + 1

    @property
    def after(self) -> Snapshot:
        return Snapshot(self.episode, self.steps[-1].tables)

    def as_json(self) -> dict[str, Any]:
        return {
            "episode": self.episode,
            "player_cards": self.player_cards,
            "dealer_cards": self.dealer_cards,
            "reward": self.reward,
            "steps": [
                {"state": list(STATES[decision.state]), "action": ACTION_NAMES[decision.action]}
                for decision in self.decisions
            ],
            "updates": [
                {"t": step.t, "G": step.G, "W": step.W, "before": step.q.before, "after": step.q.after}
                for step in self.steps
                if step.q
            ],
        }


def replay_next(setup: Setup, before: Snapshot) -> Replay:
    """Play the episode that follows a snapshot, and record what the training code does with it."""
    agent = make_agent(setup, before.tables)
    played = SOURCES[setup.source](setup).play(agent, before.episodes + 1)
    exploring = setup.epsilon_in(before.episodes + 1) > 0
    decisions = [_decision(setup, before.tables, t, step, exploring) for t, step in enumerate(played.steps)]
    steps: list[BackwardStep] = []

    def recording(tables: Tables, how: Learning, episode: Records, t: int, G: float, W: float) -> float:
        old = steps[-1].tables if steps else before.tables
        next_W = setup.kind.update(tables, how, episode, t, G, W)
        state, action, _, reward = episode[t].item()
        q, v = (_change(old.cells[row, state], tables.cells[row, state]) for row in (action, V))
        policy = float(old.policy[state])
        steps.append(
            BackwardStep(
                int(t), state, action, reward, G, float(W), float(next_W), q, v, policy, tables.frozen()
            )
        )
        return next_W

    backward_pass(recording, agent, played.steps, len(played.steps), False, NO_WATCH, 0)
    reward = float(played.steps[-1]["reward"])
    looks = int(keys_for(setup.seed).looks) + before.episodes
    return Replay(played.player_cards, played.dealer_cards, decisions, reward, looks, setup, before, steps)


def _decision(setup: Setup, tables: Tables, t: int, step: Record, exploring: bool) -> Decision:
    state, action, chance, _ = step.item()
    if setup.kind.exploring_starts and t == 0:
        reason = "forced start"
    elif setup.own_behaviour() is not None:
        reason = "behaviour policy"
    elif exploring and probability(tables.policy[state], action) == 0:
        reason = "exploring"
    else:
        reason = "greedy" if setup.kind.controls else "policy"
    q = _estimate(tables.cells[STICK, state]), _estimate(tables.cells[HIT, state])
    return Decision(state, action, reason, chance, q, setup.weighted)


def _estimate(cell: Record) -> float | None:
    return float(cell["mean"]) if cell["count"] else None


def _change(old: Record, new: Record) -> Change | None:
    if new["count"] == old["count"]:
        return None
    return Change(_estimate(old), float(new["mean"]), int(new["count"]), float(new["weight"]))
