"""Whether the actions were those of the fixed policy that was to play."""

import numpy as np

from mcviz.common.arrays import Ints
from mcviz.engine.behaviour import epsilon_at
from mcviz.homework.audit.actions.odds import BEYOND_DOUBT, odds_against
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand
from mcviz.homework.audit.wrong_update import hand_exhibit
from mcviz.runs.recorded.verdict import Fault, Verdict, failure
from mcviz.tasks.blackjack.states import ACTION_NAMES, HIT, IN_BOOK, STATES, SUMS, USABLE_ACES


def stray_from_policy(
    assignment: Assignment, hands: list[PlayedHand], epsilon: float = 0.0
) -> Verdict | None:
    """``epsilon`` is that of a behaviour which is ε-greedy around the target."""
    hands = [hand for hand in hands if not hand.may_be_idle]
    played = [(hand, t, turn) for hand in hands for t, turn in enumerate(hand.turns) if turn.state != OUTSIDE]
    ts, states, actions = np.array([(t, turn.state, turn.action) for _, t, turn in played]).reshape(-1, 3).T
    policy = assignment.target if assignment.own_behaviour is None else assignment.own_behaviour
    epsilons = np.array([epsilon_at(epsilon, assignment.setup.decay_rate, each[0].number) for each in played])
    hit_chances = epsilons / 2 + (1 - epsilons) * policy[states, HIT]
    option = "behaviour" if assignment.method.importance_sampling else "policy"
    name = getattr(assignment.setup, option)
    counted = np.full(len(states), True)
    if (actions[~IN_BOOK[states]] == HIT).all():  # The book hits below 12, whatever the policy.
        counted = IN_BOOK[states]
    example = ", such as epsilon-greedy" * (option == "behaviour")
    remedy = (
        "" if option in assignment.given else f" If that is meant, give it as the {option} option{example}."
    )
    own = name_of_play(states, actions) or f"some other {option}"
    fault = Fault(f"other-{option}", f"It plays {own}, not {name}.{remedy}")
    never = np.flatnonzero(counted & (hit_chances == 1 - actions))
    if len(never):
        hand, _, turn = played[never[0]]
        did = f"it chose to {ACTION_NAMES[turn.action]} on {STATES[turn.state]}"
        return failure(
            fault, f"In hand {hand.number:,} {did}, which {name} never does.", [hand_exhibit(hand)]
        )
    groups = {
        "in all": counted,
        "on 17 or more": SUMS[states] >= 17,
        "on less than 17": counted & (SUMS[states] < 17),
        "with a usable ace": USABLE_ACES[states] == 1,
        "after the first step": counted & (ts > 0),
        "where a hit is the likelier action": counted & (hit_chances > 0.5),
        "where a stick is the likelier action": counted & (hit_chances < 0.5),
    }
    for where, group in groups.items():
        hits, chances = actions[group] == HIT, hit_chances[group]
        if odds_against(hits, chances) > BEYOND_DOUBT:
            shares = f"{hits.mean():.0%} of {len(hits):,} choices {where}"
            return failure(fault, f"It hit in {shares}, where {name} would hit in {chances.mean():.0%}.")
    return None


def name_of_play(states: Ints, actions: Ints) -> str | None:
    """The policy that always takes those actions, if it has a name."""
    totals = (total for total in range(12, 23) if ((SUMS[states] < total) == (actions == HIT)).all())
    return next((f"stick-{total}" for total in totals), None)
