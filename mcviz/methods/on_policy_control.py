"""Sections 5.3 and 5.4: average the returns, then act greedily. They differ only in how they explore."""

from mcviz.engine.agent import Agent, Steps
from mcviz.engine.jit import kernel
from mcviz.engine.parts import average_in, backwards, first_visit_to_pair, make_greedy, step_at
from mcviz.engine.showing import Act, show
from mcviz.methods.base import AVERAGE_Q, GO_BACK, GREEDY, RETURN, SOFT_GREEDY, Line, Method


@kernel
def on_policy_control(agent: Agent, episode: Steps) -> None:
    G = 0.0
    for t in backwards(episode):
        s, a, r, _ = step_at(episode, t)
        G = show(Act.RETURN, agent.gamma * G + r)
        if first_visit_to_pair(agent, s, a, t):
            average_in(agent.Q[s, a], G, agent.alpha)
            make_greedy(agent, s)


_AVERAGING = (
    GO_BACK,
    RETURN,
    Line("Skip it unless this is the first visit to s, a", Act.TEST_PAIR),
    *AVERAGE_Q,
)

EXPLORING_STARTS = Method(
    name="exploring-starts",
    title="Exploring starts",
    summary="Start with a random action in any state, then play greedily.",
    learn=on_policy_control,
    pseudocode=(
        Line("Start at random, then play by π; set G ← 0", Act.PLAY, in_loop=False),
        *_AVERAGING,
        GREEDY,
    ),
    options=("starts", "alpha"),
    defaults={"starts": "uniform"},
    controls=True,
    exploring_starts=True,
)

ON_POLICY = Method(
    name="on-policy",
    title="On-policy control",
    summary="Play greedily, but pick at random a share ε of the time.",
    learn=on_policy_control,
    pseudocode=(
        Line("Play one {episode} ε-greedily, and set G ← 0", Act.PLAY, in_loop=False),
        *_AVERAGING,
        SOFT_GREEDY,
    ),
    options=("epsilon", "decay", "alpha"),
    controls=True,
)
