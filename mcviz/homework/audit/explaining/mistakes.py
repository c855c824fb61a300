"""The mistakes in learning that mcviz can name. Each has the slips by which people make it."""

from collections.abc import Callable
from math import prod
from typing import NamedTuple

import numpy as np

from mcviz.engine.showing import Act
from mcviz.homework.audit.retracing.slips import Nudge, Slip, SlippingCell
from mcviz.homework.audit.retracing.ways import Way
from mcviz.homework.audit.transcript import Turn
from mcviz.methods import METHODS
from mcviz.methods.base import Method
from mcviz.tasks.blackjack.states import HIT, STATES, STICK


class Circumstances(NamedTuple):
    method: Method
    has_q: bool
    weighs_by_epsilon: bool


class Mistake(NamedTuple):
    code: str
    cause: str
    applies: Callable[[Circumstances], bool]
    slips: tuple[Slip, ...]


def _any_method(case: Circumstances) -> bool:
    return True


def _has_q(case: Circumstances) -> bool:
    return case.has_q


def _monte_carlo(case: Circumstances) -> bool:
    return not case.method.bootstraps


def _td(case: Circumstances) -> bool:
    return case.method.bootstraps


def _off_policy(case: Circumstances) -> bool:
    return case.method.importance_sampling


def _off_policy_control(case: Circumstances) -> bool:
    return case.method.importance_sampling and case.method.controls


def _off_policy_prediction(case: Circumstances) -> bool:
    return case.method.importance_sampling and not case.method.controls


def _result(act: Act, instead: Callable[[Way, float], float]) -> Slip:
    return Slip(results={act: instead})


def _only_if(condition: Callable[[Way], bool]) -> Slip:
    return Slip(update=lambda nudge: nudge.right if condition(nudge.way) else nudge.undone())


def _credit_next_state(turns: list[Turn]) -> list[Turn]:
    return [turn._replace(state=turn.observed) for turn in turns]


def _stay_in_first_state(turns: list[Turn]) -> list[Turn]:
    return [turn._replace(state=turns[0].state) for turn in turns]


def _shared_tally(nudge: Nudge) -> float:
    return nudge.tally + nudge.other_action.tally(nudge.way)


def _sums_over_shared_tally(nudge: Nudge) -> float:
    """Where the division is left to the end, it changes the other action too."""
    if nudge.other_action.N:
        nudge.other_action.overwrite(nudge.other_action.total / _shared_tally(nudge))
    return nudge.cell.total / _shared_tally(nudge)


def _move_both(nudge: Nudge) -> float:
    other = nudge.other_action.outcome().value
    nudge.other_action.overwrite(other + nudge.step_size * (nudge.sample - other))
    return nudge.right


def _count_and_move_both(nudge: Nudge) -> float:
    other = nudge.other_action
    other.N, other.C = nudge.cell.N, nudge.cell.C
    other.overwrite(other.value + nudge.step_size * (nudge.sample - other.value))
    return nudge.right


def _discounted_from_the_start(way: Way, G: float) -> float:
    return way.G + way.agent.gamma**way.t * way.step.reward


def _next_value(way: Way, G: float) -> float:
    return (G - way.step.reward) / way.agent.gamma


def _ratio(way: Way, t: int) -> float:
    state, action, _, chance = way.steps[t]
    return float(1.0 if way.agent.behaviour.learns else way.agent.pi[state, action]) / chance


def _weighed_from(first_step: Callable[[Way], int]) -> Slip:
    def update(nudge: Nudge) -> float:
        way, old = nudge.way, nudge.old
        W = prod(_ratio(way, t) for t in range(first_step(way), len(way.steps)))
        if not way.agent.weighted:
            return nudge.right + (W - way.W) * way.G / nudge.cell.N
        if not W:
            return nudge.undone()
        nudge.cell.C = old.C + W
        return old.value + W / nudge.cell.C * (way.G - old.value)

    return Slip(update=update, results={Act.TEST_ZERO: lambda way, _: False})


def _exit_by(policy: Callable[[int], int]) -> Slip:
    """The target is a fixed policy, which gives the action for each sum."""
    return _result(Act.TEST_GREEDY, lambda way, _: way.step.action == policy(STATES[way.step.state][0]))


def _update_if_greedy(nudge: Nudge) -> float:
    return nudge.right if nudge.way.is_greedy(before_update=True) else nudge.undone()


def _was_updated(way: Way, _: float) -> bool:
    cell = way[way.step.state, way.step.action]
    return not (isinstance(cell, SlippingCell) and cell.was_skipped)


_EVERY_VISIT = dict.fromkeys((Act.TEST_PAIR, Act.TEST_STATE), lambda way, is_first: True)

MISTAKES = (
    Mistake(
        "nothing-learned",
        "No value ever changes, as when the first-visit test includes step t itself, and so never passes.",
        _any_method,
        (_only_if(lambda way: False),),
    ),
    Mistake(
        "next-state-credited",
        "Each update goes to the state that came after the action, not the one in which it was taken: "
        "the state is overwritten before it is stored.",
        _any_method,
        (Slip(retell=_credit_next_state), Slip(_credit_next_state, _EVERY_VISIT)),
    ),
    Mistake(
        "counts-start-at-one",
        "The counts start at 1 instead of 0, so the starting value is averaged in as if it were a sample.",
        _any_method,
        (
            Slip(update=lambda nudge: nudge.moved_by(nudge.weight / (nudge.tally + 1))),
            Slip(update=lambda nudge: nudge.cell.total / (nudge.tally + 1)),
        ),
    ),
    Mistake(
        "counts-shared",
        "Both actions share one count for the state; each state and action needs its own.",
        _has_q,
        (
            Slip(update=lambda nudge: nudge.moved_by(nudge.weight / _shared_tally(nudge))),
            Slip(update=lambda nudge: nudge.cell.total / _shared_tally(nudge)),
            Slip(update=_sums_over_shared_tally),
        ),
    ),
    Mistake(
        "last-return-only",
        "Each return replaces the estimate instead of being averaged in: the value is overwritten, "
        "or the counts are reset in each episode, or α is 1.",
        _any_method,
        (Slip(update=lambda nudge: nudge.sample),),
    ),
    Mistake(
        "returns-summed",
        "The returns are added up and never averaged.",
        _monte_carlo,
        (Slip(update=lambda nudge: nudge.old.value + nudge.sample),),
    ),
    Mistake(
        "whole-numbers-only",
        "Each new value loses its fraction: the table is an array of integers, and needs floats.",
        _any_method,
        (Slip(update=lambda nudge: float(np.trunc(nudge.right))),),
    ),
    Mistake(
        "only-last-state",
        "Only the last step of each hand is learned from.",
        _any_method,
        (_only_if(lambda way: way.t == len(way.steps) - 1),),
    ),
    Mistake(
        "only-first-state",
        "Only the first step of each hand is learned from.",
        _any_method,
        (_only_if(lambda way: way.t == 0),),
    ),
    Mistake(
        "first-state-skipped",
        "The first step of a hand is never learned from, as when a backward range stops at 1 instead of 0.",
        _any_method,
        (_only_if(lambda way: way.t > 0),),
    ),
    Mistake(
        "both-actions-updated",
        "The update changes both actions' values, as when Q[s] is written in place of Q[s][a].",
        _has_q,
        (Slip(update=_move_both), Slip(update=_count_and_move_both)),
    ),
    Mistake(
        "return-summed-forwards",
        "A step's G lacks the rewards that came after it: G is summed forwards, or is not carried back "
        "through the hand, or γ is 0.",
        _monte_carlo,
        (
            _result(Act.RETURN, lambda way, _: way.step.reward),
            _result(Act.RETURN, lambda way, _: way.agent.gamma**way.t * way.step.reward),
            Slip(retell=lambda turns: turns[::-1]),
        ),
    ),
    Mistake(
        "discount-misplaced",
        "γ is applied to the wrong term: it should shrink only what comes after the step's own reward.",
        _any_method,
        (
            Slip(
                results={
                    Act.RETURN: lambda way, _: way.G + way.agent.gamma * way.step.reward,
                    Act.ONE_STEP_RETURN: lambda way, G: (
                        way.agent.gamma * way.step.reward + _next_value(way, G)
                    ),
                }
            ),
            Slip(
                results={
                    Act.RETURN: lambda way, _: way.agent.gamma * (way.G + way.step.reward),
                    Act.ONE_STEP_RETURN: lambda way, G: G - (1 - way.agent.gamma) * way.step.reward,
                }
            ),
            _result(Act.RETURN, _discounted_from_the_start),
        ),
    ),
    Mistake(
        "no-early-exit",
        "The backward pass goes on past an action that is not greedy, where it should leave the loop.",
        _off_policy_control,
        (
            _result(Act.TEST_GREEDY, lambda *_: True),
            # With continue in place of break.
            Slip(
                results={
                    Act.TEST_GREEDY: lambda *_: True,
                    Act.RATIO: lambda way, W: W if way.is_greedy() else way.W,
                }
            ),
        ),
    ),
    Mistake(
        "exit-inverted",
        "The loop is left at the greedy action instead of the other one: the test is the wrong way round, "
        "or the target takes the smallest Q.",
        _off_policy_control,
        (_result(Act.TEST_GREEDY, lambda way, _: not way.is_greedy()),),
    ),
    Mistake(
        "exit-before-update",
        "The loop is left before the update instead of after it, so an action that is not greedy "
        "never learns from its return.",
        _off_policy_control,
        (
            Slip(results={Act.TEST_GREEDY: _was_updated}, update=_update_if_greedy),
            Slip(
                results={Act.TEST_GREEDY: lambda way, _: _was_updated(way, _) and way.is_greedy()},
                update=_update_if_greedy,
            ),
        ),
    ),
    Mistake(
        "target-never-improves",
        "The loop is left where the action differs from a fixed policy: the target is never made greedy.",
        _off_policy_control,
        (
            _exit_by(lambda total: STICK),
            _exit_by(lambda total: HIT),
            _exit_by(lambda total: HIT if total < 20 else STICK),
        ),
    ),
    Mistake(
        "exit-by-old-policy",
        "The action is compared with the policy as it was before the update; improve the policy first.",
        _off_policy_control,
        (_result(Act.TEST_GREEDY, lambda way, _: way.is_greedy(before_update=True)),),
    ),
    Mistake(
        "ratio-inverted",
        "The importance ratio is upside down: W is multiplied by b(a|s), where it should be divided by it.",
        _off_policy,
        (_result(Act.RATIO, lambda way, W: W and way.W / _ratio(way, way.t)),),
    ),
    Mistake(
        "ratio-left-out",
        "The importance ratio is left out: W is never divided by b(a|s).",
        _off_policy,
        (
            _result(Act.RATIO, lambda way, W: 1.0 if W else 0.0),
            _result(Act.RATIO, lambda way, W: 1.0),
            _result(Act.RATIO, lambda way, W: W * way.step.chance),
        ),
    ),
    Mistake(
        "ratio-not-accumulated",
        "W is set to one step's ratio, instead of being multiplied by it.",
        _off_policy,
        (_result(Act.RATIO, lambda way, W: _ratio(way, way.t)),),
    ),
    Mistake(
        "ratio-over-wrong-steps",
        "The ratio covers the wrong steps: for V it runs from step t to the end, and for Q from t + 1.",
        _off_policy_prediction,
        (
            _weighed_from(lambda way: way.t),
            _weighed_from(lambda way: way.t + 1),
            _weighed_from(lambda way: 0),
        ),
    ),
    Mistake(
        "weights-not-summed",
        "C counts the visits, where it should add up their weights W.",
        _off_policy,
        (
            Slip(update=lambda nudge: nudge.moved_by(nudge.weight / nudge.cell.N)),
            Slip(update=lambda nudge: nudge.cell.total / nudge.cell.N),
        ),
    ),
    Mistake(
        "zero-weights-not-counted",
        "The loop is left when W reaches 0, but ordinary sampling must still count those visits, as 0.",
        _off_policy_prediction,
        (_only_if(lambda way: way.W != 0),),
    ),
    Mistake(
        "chance-worked-out-late",
        "b(a|s) is worked out after the update has changed the policy; record it when the action is drawn.",
        lambda case: case.weighs_by_epsilon and case.method.controls,
        (_result(Act.RATIO, lambda way, _: way.W / (1 - way.agent.behaviour.first_epsilon / 2)),),
    ),
    Mistake(
        "wrong-exits",
        "The updates are right, but the loop is left at the wrong steps: the target policy that the action "
        "is compared with is not kept greedy in Q.",
        _off_policy_control,
        (_result(Act.TEST_GREEDY, lambda way, _: way.t > 0 and way.forks.pick((True, False))),),
    ),
    Mistake(
        "bootstraps-past-the-end",
        "The last step adds γ times the value of the final observation, but the end of a hand is worth 0.",
        _td,
        (Slip(past_the_end=True),),
    ),
    Mistake(
        "state-never-advances",
        "Every update goes to the hand's first state: s ← s′ is missing.",
        _any_method,
        (Slip(retell=_stay_in_first_state), Slip(_stay_in_first_state, _EVERY_VISIT)),
    ),
    Mistake(
        "q-learning-for-sarsa",
        "This is Q-learning: it learns from the best next action, where Sarsa uses the one that is taken.",
        lambda case: case.method == METHODS["sarsa"],
        (Slip(method=METHODS["q-learning"]),),
    ),
    Mistake(
        "sarsa-for-q-learning",
        "This is Sarsa: it learns from the next action taken, where Q-learning uses the best one.",
        lambda case: case.method == METHODS["q-learning"],
        (Slip(method=METHODS["sarsa"]),),
    ),
)
