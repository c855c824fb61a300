"""A verdict's notes: what was inferred, and what is right here but would not be elsewhere."""

from dataclasses import replace

from mcviz.common.wording import plain
from mcviz.engine.showing import Act
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.explaining.causes import find_culprit
from mcviz.homework.audit.explaining.inference import Inquiry
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.audit.retracing.shadow import Shadow
from mcviz.homework.audit.retracing.slips import Slip
from mcviz.homework.audit.retracing.ways import Way
from mcviz.homework.harness.recorded_env import ScriptedBlackjack
from mcviz.homework.verification.specimen import Specimen, needs_watching

_SHORT_RUN = 200
_OTHER_GAMMA = 0.9


def inferred(assignment: Assignment, account: Account, is_exact: bool = True) -> list[str]:
    facts = {
        "gamma": f"γ = {plain(account.gamma)}",
        "alpha": f"α = {plain(account.alpha)}" if account.alpha else "α = 1/N, the plain average",
        "sampling": f"{'weighted' if account.weighted else 'ordinary'} sampling",
    }
    names = [name for name in facts if name in ("gamma", *assignment.method.options)]
    found = [facts[name] for name in names if name not in assignment.given]
    if assignment.weighs_by_epsilon and "epsilon" not in assignment.given:
        found.append(f"ε = {plain(account.epsilon)} in the ratios")
    notes = (
        [f"{'Inferred' if is_exact else 'Assumed, as the nearest fit'}: {'; '.join(found)}."] if found else []
    )
    if (
        not is_exact
        and assignment.method.importance_sampling
        and "policy" in set(assignment.method.options) - assignment.given
    ):
        notes.append(
            f"The target was taken to be {assignment.setup.policy}. If yours is another, give policy."
        )
    if account.lowest_sum:
        notes.append("As in the book, it learns nothing on sums below 12.")
    return notes


def elsewhere(specimen: Specimen, right: Shadow) -> list[str]:
    """What Blackjack hides: no state comes twice, only the last step pays, and γ is usually 1."""
    if specimen.remembers:
        return ["It keeps its table from one call to the next, so a second call does not start afresh."]
    return [note for note in (_revisits(specimen, right), _discounting(specimen, right)) if note]


def _is_last_visit(way: Way, is_first: float, parts: int) -> bool:
    return all(later[:parts] != way.step[:parts] for later in way.steps[way.t + 1 :])


_LAST_VISIT = Slip(
    results={
        Act.TEST_STATE: lambda way, is_first: _is_last_visit(way, is_first, 1),
        Act.TEST_PAIR: lambda way, is_first: _is_last_visit(way, is_first, 2),
    }
)
_BY_STATE = Slip(
    results={Act.TEST_PAIR: lambda way, _: all(s != way.step.state for s, *_ in way.steps[: way.t])}
)
_FINAL_REWARD = Slip(
    retell=lambda turns: [*(turn._replace(reward=0.0) for turn in turns[:-1]), turns[-1]],
)


def _revisits(specimen: Specimen, right: Shadow) -> str | None:
    account = right.account
    transcript = specimen.rerun(_SHORT_RUN, game=ScriptedBlackjack, watch=needs_watching(right))
    if transcript is None:
        return "It failed on scripted hands, in which states come up again and a hit can pay."

    def fits(other: Account) -> bool:
        return not specimen.follow(other, transcript).tally.wrong

    if fits(account):
        return None
    counted = replace(account, every_visit=not account.every_visit)
    differences = {
        f"it counts {'every visit' if counted.every_visit else 'only first visits'}": counted,
        "it counts the last visit to a state, not the first": replace(account, slip=_LAST_VISIT),
        "its first-visit test looks at the state alone, not the action too": replace(account, slip=_BY_STATE),
        "it learns from the last reward only": replace(account, slip=_FINAL_REWARD),
        "it counts every visit, and learns from the last reward only": replace(counted, slip=_FINAL_REWARD),
    }
    what = next(
        (words for words, other in differences.items() if fits(other)), "its table is not the method's"
    )
    return (
        f"On scripted hands, in which states come up again and a hit can pay, {what}. "
        "That makes no difference in Blackjack."
    )


def _discounting(specimen: Specimen, right: Shadow) -> str | None:
    call, account = specimen.call, right.account
    if account.gamma != 1 or "gamma" not in call.roles:
        return None
    call = replace(call, values=call.values | {"gamma": _OTHER_GAMMA})
    transcript = specimen.rerun(_SHORT_RUN, call=call, watch=needs_watching(right))
    if not transcript or not specimen.follow(replace(account, gamma=_OTHER_GAMMA), transcript).tally.wrong:
        return None
    setup = replace(account, gamma=_OTHER_GAMMA).as_setup(specimen.assignment.setup)
    assignment = replace(
        specimen.assignment, setup=setup, given=specimen.assignment.given | {"gamma", "alpha"}
    )
    culprit = find_culprit(Inquiry(assignment, transcript))
    cause = f" {culprit.fault.cause}" if culprit else ""
    return f"It is right for γ = 1, but wrong when {call.roles['gamma']} is {_OTHER_GAMMA}.{cause}"
