"""The five Monte Carlo methods of Sutton & Barto, chapter 5.

Each is one step of the backward pass over a finished episode. It gets the return G from step t on and the
importance ratio W of the steps after t. It returns the ratio for the step before; 0 ends the pass.
States and actions are plain indices: nothing here knows about cards.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mcviz.core.jit import kernel
from mcviz.core.states import Floats
from mcviz.core.tables import Record, Records, Tables, V


class Learning(NamedTuple):
    """The settings that the updates read."""

    gamma: float
    alpha: float
    """A constant step size, or 0 for the plain average."""
    every_visit: bool
    weighted: bool
    tie_break: Floats
    """The action that is greedy in each state while its two values are equal."""


Update = Callable[[Tables, Learning, Records, int, float, float], float]


@kernel
def prediction(tables: Tables, how: Learning, episode: Records, t: int, G: float, W: float) -> float:
    """Section 5.1: V(s) and Q(s, a) are the averages of the returns that followed them."""
    s, a = episode[t]["state"], episode[t]["action"]
    if how.every_visit or first_visit_to_pair(episode, t):
        average(tables.cells[a, s], G, how.alpha)
    if how.every_visit or first_visit_to_state(episode, t):
        average(tables.cells[V, s], G, how.alpha)
    return W


@kernel
def on_policy_control(tables: Tables, how: Learning, episode: Records, t: int, G: float, W: float) -> float:
    """Sections 5.3 and 5.4: average, then act greedily. The two differ only in how they explore."""
    s, a = episode[t]["state"], episode[t]["action"]
    if first_visit_to_pair(episode, t):
        average(tables.cells[a, s], G, how.alpha)
        improve(tables, how, s)
    return W


@kernel
def off_policy_prediction(
    tables: Tables, how: Learning, episode: Records, t: int, G: float, W: float
) -> float:
    """Sections 5.5 and 5.6. The ratio for Q starts after step t; the ratio for V includes it."""
    s, a = episode[t]["state"], episode[t]["action"]
    if how.every_visit or first_visit_to_pair(episode, t):
        importance_sample(tables.cells[a, s], G, W, how.weighted)
    W *= probability(tables.policy[s], a) / float(episode[t]["chance"])
    if how.every_visit or first_visit_to_state(episode, t):
        importance_sample(tables.cells[V, s], G, W, how.weighted)
    return W


@kernel
def off_policy_control(tables: Tables, how: Learning, episode: Records, t: int, G: float, W: float) -> float:
    """Section 5.7. The target is greedy, so its probability for the action taken is 1 or 0."""
    s, a = episode[t]["state"], episode[t]["action"]
    importance_sample(tables.cells[a, s], G, W, True)
    improve(tables, how, s)
    is_greedy = probability(tables.policy[s], a)
    return float(W / episode[t]["chance"] * is_greedy)


@kernel
def discounted(how: Learning, episode: Records, t: int, G: float) -> float:
    """G <- gamma * G + R, which every method does before its own step."""
    return float(how.gamma * G + episode[t]["reward"])


@kernel
def pass_ends(how: Learning, t: int, W: float) -> bool:
    """At step 0, or at a ratio of 0; except in ordinary sampling, where such visits still count."""
    return t == 0 or (W == 0 and how.weighted)


@kernel
def average(cell: Record, G: float, alpha: float) -> None:
    cell["count"] += 1
    move_toward(cell, G, alpha if alpha else 1 / cell["count"])


@kernel
def importance_sample(cell: Record, G: float, W: float, weighted: bool) -> None:
    """Weighted sampling estimates sum(W * G) / sum(W); ordinary sampling, sum(W * G) / N."""
    cell["weight"] += W
    cell["weight_squared"] += W * W
    if weighted:
        cell["count"] += W > 0
        # While C is 0 so is W, and the step must be 0 rather than 0/0.
        move_toward(cell, G, W / max(cell["weight"], 1e-300))
    else:
        average(cell, W * G, 0.0)


@kernel
def move_toward(cell: Record, target: float, step: float) -> None:
    cell["mean"] += step * (target - cell["mean"])
    cell["square"] += step * (target * target - cell["square"])


@kernel
def improve(tables: Tables, how: Learning, s: int) -> None:
    """Make the policy greedy in state s. A pair never visited counts as 0."""
    q0, q1 = tables.cells[0, s]["mean"], tables.cells[1, s]["mean"]
    tables.policy[s] = how.tie_break[s] if q0 == q1 else q1 > q0


@kernel
def probability(chance_of_action_1: float, action: int) -> float:
    """The chance itself for action 1, the rest for action 0; as arithmetic, since branches are slow."""
    return abs(action - 1.0 + chance_of_action_1)


@kernel
def first_visit_to_state(episode: Records, t: int) -> bool:
    for earlier in range(t):  # noqa: SIM110 (numba compiles no generators)
        if episode[earlier]["state"] == episode[t]["state"]:
            return False
    return True


@kernel
def first_visit_to_pair(episode: Records, t: int) -> bool:
    s, a = episode[t]["state"], episode[t]["action"]
    for earlier in range(t):
        if episode[earlier]["state"] == s and episode[earlier]["action"] == a:
            return False
    return True


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    update: Update
    options: tuple[str, ...]
    """What can be set, beyond the seed, discount, rules and source that every method has."""
    exploring_starts: bool = False

    @property
    def controls(self) -> bool:
        """Whether it improves its own policy rather than evaluating a given one."""
        return "policy" not in self.options

    @property
    def off_policy(self) -> bool:
        return "behaviour" in self.options


METHODS = {
    "prediction": Method(
        "Prediction",
        "Follow a fixed policy and average the returns after each state.",
        prediction,
        ("policy", "visit", "starts", "alpha"),
    ),
    "exploring-starts": Method(
        "Exploring starts",
        "Start with a random action in any state, then play greedily.",
        on_policy_control,
        ("starts", "alpha"),
        exploring_starts=True,
    ),
    "on-policy": Method(
        "On-policy control",
        "Play greedily, but pick at random a share ε of the time.",
        on_policy_control,
        ("epsilon", "decay", "alpha"),
    ),
    "off-policy-prediction": Method(
        "Off-policy prediction",
        "Play one policy and reweight its returns to evaluate another.",
        off_policy_prediction,
        ("policy", "behaviour", "epsilon", "decay", "sampling", "visit", "starts"),
    ),
    "off-policy-control": Method(
        "Off-policy control",
        "Play an exploring policy while learning the greedy one.",
        off_policy_control,
        ("behaviour", "epsilon", "decay"),
    ),
}
