"""Sections 5.5 and 5.6: returns under b, weighted by W, estimate the values of π.

The ratio for Q(s, a) starts after step t, since a is given. The ratio for V(s) includes that step.
"""

from mcviz.engine.agent import PLAIN_AVERAGE, Agent, Steps
from mcviz.engine.jit import kernel
from mcviz.engine.parts import (
    average_in,
    backwards,
    first_visit_to_pair,
    first_visit_to_state,
    step_at,
    weigh_in,
)
from mcviz.engine.showing import Act, show
from mcviz.engine.tables import Cell
from mcviz.methods.base import GO_BACK, RETURN, WEIGH_Q, Line, Method, Variant


@kernel
def off_policy_prediction(agent: Agent, episode: Steps) -> None:
    G, W = 0.0, 1.0
    for t in backwards(episode):
        s, a, r, b = step_at(episode, t)
        G = show(Act.RETURN, agent.gamma * G + r)
        if agent.every_visit or first_visit_to_pair(agent, s, a, t):
            importance_sample(agent.Q[s, a], G, W, agent.weighted)
        W = show(Act.RATIO, W * (agent.pi[s, a] / b))
        if agent.weighted and show(Act.TEST_ZERO, W == 0):
            break
        if agent.every_visit or first_visit_to_state(agent, s, t):
            importance_sample(agent.V[s], G, W, agent.weighted)


@kernel
def importance_sample(cell: Cell, G: float, W: float, weighted: bool) -> None:
    """Weighted sampling estimates ΣWG / ΣW. Ordinary sampling estimates ΣWG / N, so a W of 0 still counts."""
    if weighted:
        weigh_in(cell, G, W)
    else:
        average_in(cell, W * G, PLAIN_AVERAGE)


OFF_POLICY_PREDICTION = Method(
    name="off-policy-prediction",
    title="Off-policy prediction",
    summary="Play one policy and reweight its returns to evaluate another.",
    learn=off_policy_prediction,
    pseudocode=(
        Line("Play one {episode} by b; set G ← 0 and W ← 1", Act.PLAY, in_loop=False),
        GO_BACK,
        RETURN,
        Line("Update Q and V on first visits only", Act.TEST_PAIR, Act.TEST_STATE, only=Variant.FIRST_VISIT),
        WEIGH_Q,
        Line("N(s,a) += 1;  Q(s,a) += (WG − Q(s,a)) / N(s,a)", Act.UPDATE_Q, only=Variant.ORDINARY),
        Line("W ← W · π(a|s) / b(a|s)", Act.RATIO),
        Line("If W = 0, leave the For loop", Act.TEST_ZERO, only=Variant.WEIGHTED),
        Line("C(s) += W;  V(s) += W/C · (G − V(s))", Act.UPDATE_V, only=Variant.WEIGHTED),
        Line("N(s) += 1;  V(s) += (WG − V(s)) / N(s)", Act.UPDATE_V, only=Variant.ORDINARY),
    ),
    options=("policy", "behaviour", "epsilon", "decay", "sampling", "visit", "starts"),
    controls=False,
    off_policy=True,
    importance_sampling=True,
)
