"""Section 5.7: Q(s, a) is the mean of the returns G, weighted by W, and π is greedy in it."""

from mcviz.engine.agent import Agent, Steps
from mcviz.engine.jit import kernel
from mcviz.engine.parts import backwards, make_greedy, step_at, weigh_in
from mcviz.engine.showing import Act, show
from mcviz.methods.base import GO_BACK, GREEDY, RETURN, WEIGH_Q, Line, Method


@kernel
def off_policy_control(agent: Agent, episode: Steps) -> None:
    G, W = 0.0, 1.0
    for t in backwards(episode):
        s, a, r, b = step_at(episode, t)
        G = show(Act.RETURN, agent.gamma * G + r)
        weigh_in(agent.Q[s, a], G, W)
        is_greedy = show(Act.TEST_GREEDY, a == make_greedy(agent, s))
        if t == 0 or not is_greedy:  # After step 0 there is nothing left to weigh.
            break
        W = show(Act.RATIO, W / b)


OFF_POLICY_CONTROL = Method(
    name="off-policy-control",
    title="Off-policy control",
    summary="Play an exploring policy while learning the greedy one.",
    learn=off_policy_control,
    pseudocode=(
        Line("Play one {episode} by b; set G ← 0 and W ← 1", Act.PLAY, in_loop=False),
        GO_BACK,
        RETURN,
        WEIGH_Q,
        GREEDY,
        Line("If a ≠ π(s), leave the For loop", Act.TEST_GREEDY),
        Line("W ← W / b(a|s)", Act.RATIO),
    ),
    options=("behaviour", "epsilon", "decay"),
    controls=True,
    off_policy=True,
    importance_sampling=True,
)
