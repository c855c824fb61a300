"""Section 6.5: after each step, move Q(s, a) toward the reward plus the next state's best estimate."""

from mcviz.engine.agent import Agent, Timing
from mcviz.engine.jit import kernel
from mcviz.engine.parts import average_in, make_greedy, max_Q
from mcviz.engine.showing import Act, show
from mcviz.methods.base import AVERAGE_Q, GREEDY, Line, Method


@kernel
def q_learning(agent: Agent, s: int, a: int, r: float, next_s: int, next_a: int) -> None:
    G = show(Act.ONE_STEP_RETURN, r + agent.gamma * max_Q(agent, next_s))
    average_in(agent.Q[s, a], G, agent.alpha)
    make_greedy(agent, s)


Q_LEARNING = Method(
    name="q-learning",
    title="Q-learning",
    summary="Play ε-greedily, but learn from the best next action.",
    learn=q_learning,
    timing=Timing.AFTER_STEP,
    pseudocode=(
        Line("For each step of the {episode}, from its state s:", in_loop=False),
        Line("Choose a ε-greedily, take it, and see r and s′", Act.PLAY),
        Line("G ← r + γ max Q(s′,·)", Act.ONE_STEP_RETURN),
        *AVERAGE_Q,
        GREEDY,
        Line("s ← s′"),
    ),
    options=("epsilon", "decay", "alpha"),
    controls=True,
    off_policy=True,
    bootstraps=True,
)
