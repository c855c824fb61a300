"""Anyone's table as a CSV that names everything, so that reading it takes no guess."""

from itertools import product

import numpy as np

from mcviz.common.errors import InputError
from mcviz.common.files import csv_text
from mcviz.homework.formats.grid import INFINITE, Holding
from mcviz.homework.layout.contents import BUST_SUMS
from mcviz.homework.submission import CHECKED_TASK, Submission
from mcviz.tasks.blackjack.states import STATES

_COLUMNS = {Holding.Q: ("q_stick", "q_hit"), Holding.V: ("v",), Holding.POLICY: ("p_hit",)}


def plain_csv(table: Submission) -> str:
    """Entries for bust sums are kept, since they are evidence."""
    if not table.reading:
        raise InputError("There is nothing to save: the table has no entry, other than its starting value.")
    entries = table.reading.entries().reshape(len(STATES), -1)
    rows = list(zip(STATES, entries, strict=True))
    if "ace" not in table.reading.roles:
        rows = [(state, values) for state, values in rows if not state.usable_ace]
    busts = zip(product(BUST_SUMS, range(1, 11), [0]), table.clues.busts, strict=True)
    kept = [each for each in busts if table.kind is not Holding.POLICY and np.nan_to_num(each[1]).any()]
    return csv_text(
        [*CHECKED_TASK.state_columns, *_COLUMNS[table.kind]],
        [
            (*state, *np.where(abs(values) == INFINITE, np.copysign(np.inf, values), values).tolist())
            for state, values in (*rows, *kept)
        ],
    )
