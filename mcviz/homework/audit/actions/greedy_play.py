"""Whether the actions followed the table, in the methods that improve their own policy."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mcviz.common.wording import digits_to_tell, signed
from mcviz.homework.audit.actions.odds import BEYOND_DOUBT, odds_of_more
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.retracing.shadow import Choice
from mcviz.homework.audit.transcript import OUTSIDE
from mcviz.homework.audit.wrong_update import hand_exhibit
from mcviz.runs.options import Opening
from mcviz.runs.recorded.verdict import Exhibit, Fault, Verdict, failure
from mcviz.tasks.blackjack.states import ACTION_NAMES, HIT, STATES, STICK

ARGMIN = Fault("argmin", "It prefers the action with the smallest Q, where it should take the largest.")
NEVER_IMPROVES = Fault(
    "policy-never-improves", "The policy that plays is not made greedy in Q after the updates."
)
_FEWEST_STARTS = 100
_SOFT_SHARE_OF_UNIFORM_STARTS = 0.27
"""At least. A deal is soft 15% of the time, and a uniform start 36%, or 50% over the book's states."""


def free_choices(choices: list[Choice]) -> list[Choice]:
    """Without those that it leaves to a rule of thumb: always hitting below 12, or always sticking on 21."""
    choices = [choice for choice in choices if choice.state != OUTSIDE]
    for sums, action in ((range(12), HIT), (range(21, 22), STICK)):
        if all(each.action == action for each in choices if STATES[each.state].player_sum in sums):
            choices = [each for each in choices if STATES[each.state].player_sum not in sums]
    return choices


def ignores_its_table(choices: list[Choice]) -> Verdict | None:
    """No ε takes the worse action more than half of the time, in whichever choices one looks at."""
    clear = [(choice, habit) for choice, habit in _with_habits(choices) if choice.greedy is not None]
    strays = np.array([choice.action != choice.greedy for choice, _ in clear])
    has_bad_habit = np.array([habit not in (None, choice.greedy) for choice, habit in clear])
    has_good_habit = np.array([habit == choice.greedy for choice, habit in clear])
    if not clear or max(odds_of_more(strays, 0.5), odds_of_more(strays[has_bad_habit], 0.5)) < BEYOND_DOUBT:
        return None
    example = [_exhibit(next(choice for choice, _ in reversed(clear) if choice.action != choice.greedy))]
    if has_good_habit.any() and strays[has_good_habit].mean() > 0.5:
        share = f"{strays.mean():.0%} of {len(strays):,} choices"
        return failure(ARGMIN, f"The updates are right, but it took the worse action in {share}.", example)
    share = f"{strays[has_bad_habit].mean():.0%} of {has_bad_habit.sum():,} choices"
    summary = (
        f"The updates are right, but where its usual action had become the worse one, it kept it in {share}."
    )
    return failure(NEVER_IMPROVES, summary, example)


def lags_behind(choices: list[Choice]) -> Verdict | None:
    """The same test, on the choices just after the better action has changed."""
    last_greedy: dict[int, int | None] = {}
    fresh = []
    for choice in choices:
        if choice.greedy is not None and last_greedy.get(choice.state) == 1 - choice.greedy:
            fresh.append(choice)
        last_greedy[choice.state] = choice.greedy
    strays = [choice for choice in fresh if choice.action != choice.greedy]
    if odds_of_more([choice.action != choice.greedy for choice in fresh], 0.5) < BEYOND_DOUBT:
        return None
    return failure(
        Fault(
            "policy-lags", "The policy should be made greedy in Q after each update, and from the new values."
        ),
        f"The updates are right, but just after the better action had changed, it took the old one in "
        f"{len(strays):,} of {len(fresh):,} choices.",
        [_exhibit(strays[0])],
    )


def judge_exploring_starts(assignment: Assignment, choices: list[Choice]) -> Verdict:
    openings = list({choice.hand.number: choice for choice in reversed(choices)}.values())[::-1]
    repeats = [choice.action == habit for choice, habit in _with_habits(openings) if habit is not None]
    soft_share = np.mean([STATES[choice.state].usable_ace for choice in openings] or [0])
    starts = len({choice.state for choice in openings})
    if odds_of_more(repeats, 0.5) > BEYOND_DOUBT:
        return failure(
            Fault("no-exploring-start", "The first action of a hand is not drawn evenly at random."),
            f"In {np.mean(repeats):.0%} of the hands, the first action was its usual one in that state.",
        )
    if starts < min(_FEWEST_STARTS, len(openings) // 10) or not soft_share:
        return failure(
            Fault("no-exploring-start", "The starts do not reach every state."),
            f"Its hands began in only {starts} states{'' if soft_share else ', none with a usable ace'}.",
        )
    opening = Opening.UNIFORM if soft_share > _SOFT_SHARE_OF_UNIFORM_STARTS else Opening.DEALT
    if "starts" in assignment.given and opening != assignment.setup.starts:
        return failure(
            Fault("other-starts", f"Its starts are {opening}, not {assignment.setup.starts}."),
            f"{soft_share:.0%} of its hands began with a usable ace.",
        )
    first = {id(choice) for choice in openings}
    later = [choice for choice in choices if id(choice) not in first]
    return replace(_judge_greedy(later), notes=[f"Its starts are {opening}."])


def _judge_greedy(choices: list[Choice]) -> Verdict:
    clear = [choice for choice in choices if choice.greedy is not None]
    strays = [choice for choice in clear if choice.action != choice.greedy]
    if not strays:
        return Verdict(True, "")
    if len(strays) == len(clear):
        fault = ARGMIN
    elif len({(choice.state, choice.action) for choice in choices}) == len({each.state for each in choices}):
        fault = NEVER_IMPROVES
    else:
        fault = Fault(
            "not-greedy", "After the first step, every action should be the one with the largest Q."
        )
    summary = (
        f"The updates are right, but after the first step it took the worse action in {len(strays):,} "
        f"of {len(clear):,} choices, first in hand {strays[0].hand.number:,}."
    )
    return failure(fault, summary, [_exhibit(strays[0])])


def _with_habits(choices: list[Choice]) -> Iterator[tuple[Choice, int | None]]:
    """Each with the action that had been taken most often in its state until then."""
    lead_of_hit: Counter[int] = Counter()
    for choice in choices:
        lead = lead_of_hit[choice.state]
        yield choice, HIT if lead > 0 else STICK if lead < 0 else None
        lead_of_hit[choice.state] += 1 if choice.action == HIT else -1


def _exhibit(choice: Choice) -> Exhibit:
    hand, digits = hand_exhibit(choice.hand), digits_to_tell(*choice.values)
    values = " and ".join(
        f"Q({name}) {signed(value, digits)}" for name, value in zip(ACTION_NAMES, choice.values, strict=True)
    )
    remark = (
        f"On {STATES[choice.state]} your table had {values}, yet it chose to {ACTION_NAMES[choice.action]}."
    )
    return Exhibit(hand.title, [*hand.lines, remark])
