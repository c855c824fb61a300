"""Section 6.4: after each step, move Q(s, a) toward the reward plus the next action's estimate."""

from mcviz.engine.agent import Agent, Timing
from mcviz.engine.jit import kernel
from mcviz.engine.parts import Q_of, average_in, make_greedy
from mcviz.engine.showing import Act, show
from mcviz.methods.base import AVERAGE_Q, SOFT_GREEDY, Line, Method


@kernel
def sarsa(agent: Agent, s: int, a: int, r: float, next_s: int, next_a: int) -> None:
    G = show(Act.ONE_STEP_RETURN, r + agent.gamma * Q_of(agent, next_s, next_a))
    average_in(agent.Q[s, a], G, agent.alpha)
    make_greedy(agent, s)


SARSA = Method(
    name="sarsa",
    title="Sarsa",
    summary="Play ε-greedily, and learn from the action chosen next.",
    learn=sarsa,
    timing=Timing.AFTER_NEXT_CHOICE,
    pseudocode=(
        Line("Choose a ε-greedily. Then for each step:", in_loop=False),
        Line("Take a, see r and s′; choose a′ ε-greedily", Act.PLAY),
        Line("G ← r + γ Q(s′,a′)", Act.ONE_STEP_RETURN),
        *AVERAGE_Q,
        SOFT_GREEDY,
        Line("s ← s′;  a ← a′"),
    ),
    options=("epsilon", "decay", "alpha"),
    controls=True,
    bootstraps=True,
)
