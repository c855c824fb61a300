"""What keeps a table from being judged, or must be said whatever the judgement."""

from mcviz.homework.diagnosis.bugs import is_half, outside_range
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import Fit, learned_values
from mcviz.homework.diagnosis.sticking import HARD, line_through, yardstick
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import IN_BOOK


def other_game(table: Submission) -> list[Finding]:
    if table.kind is Holding.POLICY:
        return []
    line = line_through(learned_values(table)[:, 0], yardstick(table, solver.best()), HARD)
    has_true_busts = (abs(table.clues.busts) > 0).sum() < 20  # Or else starting values fill every cell.
    if table.clues.has_sums_below_4 and has_true_busts and table.clues.lacks_ace:
        evidence = "It has values for sums below 4, which no hand of Blackjack has."
    elif line and line.slope > 2.5 and line.scatter < 0.2 * line.slope and abs(line.shift) < 0.3 * line.slope:
        evidence = f"The values are about {line.slope:.2g} times Blackjack's, as with larger stakes."
    else:
        return []
    title = "It seems to be of another game"
    return [Finding(Code.OTHER_GAME, title, f"{evidence} Its policy is graded as played in this one.")]


def half_a_table(table: Submission) -> list[Finding]:
    if not is_half(table):
        return []
    evidence = (
        "It has one kind of hand only. If the soft and hard hands were saved apart, hand in both as one "
        "table. If this is all of it, the state lacks the usable ace, which is a bug."
    )
    return [Finding(Code.HALF_A_TABLE, "It may be half of a table", evidence)]


def unless_guessed(table: Submission, target: Fit | None, bugs: list[Finding]) -> list[Finding]:
    """A misread table looks wrong too, so a guessed layout must be borne out before it accuses."""
    codes = {bug.code for bug in bugs}
    rests_on_guess = table.clues.is_guessed or (
        table.clues.guessed_0_hits and Code.NEXT_STATE_CREDITED not in codes
    )
    if not (bugs and rests_on_guess and table.reading) or (target and _follows_closely(table, target, codes)):
        return bugs
    evidence = (
        f"Its layout had to be guessed. Read that way, {' and '.join(bug.clause for bug in bugs)}. If the "
        f'reading is right, confirm it with --layout "{table.reading.offer.override}".'
    )
    return [Finding(Code.LAYOUT_UNCONFIRMED, "It is either misread or wrong", evidence)]


def _follows_closely(table: Submission, target: Fit, codes: set[Code]) -> bool:
    """Blackjack's pattern, at any scale, and too clearly for a misreading."""
    values = learned_values(table)[:, int(Code.ACTIONS_SWAPPED in codes)]
    line = line_through(values, yardstick(table, target.solution), IN_BOOK)
    sign = -1 if Code.REWARDS_NEGATED in codes else 1
    return bool(line and sign * line.slope > (12 if table.kind is Holding.Q else 30) * line.slope_error)


def infinities(table: Submission) -> list[Finding]:
    if not (count := table.clues.infinities):
        return []
    evidence = (
        f"{count} of the values are infinite. They decide what is played, and are left out of the fit. That "
        "is harmless if they rule an action out; otherwise look for a division by zero."
    )
    return [Finding(Code.INFINITIES, "It holds infinities", evidence)]


def stray_values(table: Submission) -> list[Finding]:
    if table.kind is Holding.POLICY or not (count := len(outside_range(table))):
        return []
    evidence = (
        f"{count} of the values lie outside −1 to +1, which no average of returns can. Ordinary importance "
        "sampling and starting values do this; with any other method it is a bug."
    )
    return [Finding(Code.SOME_OUT_OF_RANGE, "Some values are outside the possible range", evidence)]
