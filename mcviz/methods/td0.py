"""Section 6.1: after each step, move V(s) toward the reward plus the next state's estimate."""

from mcviz.engine.agent import Agent, Timing
from mcviz.engine.jit import kernel
from mcviz.engine.parts import V_of, average_in
from mcviz.engine.showing import Act, show
from mcviz.methods.base import AVERAGE_V, Line, Method


@kernel
def td0(agent: Agent, s: int, a: int, r: float, next_s: int, next_a: int) -> None:
    G = show(Act.ONE_STEP_RETURN, r + agent.gamma * V_of(agent, next_s))
    average_in(agent.V[s], G, agent.alpha)


TD0 = Method(
    name="td0",
    title="TD(0)",
    summary="Follow a fixed policy, and learn from the next state's value.",
    learn=td0,
    timing=Timing.AFTER_STEP,
    pseudocode=(
        Line("For each step of the {episode}, from its state s:", in_loop=False),
        Line("Choose a by π, take it, and see r and s′", Act.PLAY),
        Line("G ← r + γ V(s′)", Act.ONE_STEP_RETURN),
        *AVERAGE_V,
        Line("s ← s′"),
    ),
    options=("policy", "starts", "alpha"),
    controls=False,
    bootstraps=True,
    learns_q=False,
)
