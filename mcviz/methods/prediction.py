"""Section 5.1: V(s) and Q(s, a) are the averages of the returns that followed them."""

from mcviz.engine.agent import Agent, Steps
from mcviz.engine.jit import kernel
from mcviz.engine.parts import average_in, backwards, first_visit_to_pair, first_visit_to_state, step_at
from mcviz.engine.showing import Act, show
from mcviz.methods.base import AVERAGE_Q, AVERAGE_V, GO_BACK, RETURN, Line, Method, Variant


@kernel
def prediction(agent: Agent, episode: Steps) -> None:
    G = 0.0
    for t in backwards(episode):
        s, a, r, _ = step_at(episode, t)
        G = show(Act.RETURN, agent.gamma * G + r)
        if agent.every_visit or first_visit_to_pair(agent, s, a, t):
            average_in(agent.Q[s, a], G, agent.alpha)
        if agent.every_visit or first_visit_to_state(agent, s, t):
            average_in(agent.V[s], G, agent.alpha)


PREDICTION = Method(
    name="prediction",
    title="Prediction",
    summary="Follow a fixed policy and average the returns after each state.",
    learn=prediction,
    pseudocode=(
        Line("Play one {episode} by π, and set G ← 0", Act.PLAY, in_loop=False),
        GO_BACK,
        RETURN,
        Line("Update Q and V on first visits only", Act.TEST_PAIR, Act.TEST_STATE, only=Variant.FIRST_VISIT),
        *AVERAGE_Q,
        *AVERAGE_V,
    ),
    options=("policy", "visit", "starts", "alpha"),
    controls=False,
)
