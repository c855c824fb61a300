"""A table of the 280 states written out as an array, in any of the ways that people index one."""

from itertools import product

import numpy as np

from mcviz.tasks.blackjack.states import STATES

SUM_AXES = [
    range(32),
    range(22),
    range(1, 22),
    range(4, 22),
    range(12, 22),
    range(21, 11, -1),
    range(21, 3, -1),
]
DEALER_AXES = [list(range(1, 11)), list(range(11)), [*range(2, 11), 1], [None, None, *range(2, 11), 1]]
LAYOUTS = list(product(SUM_AXES, DEALER_AXES, ((0, 1), (1, 0))))


def as_array(entries, sums=range(32), cards=range(11), aces=(0, 1)):
    """``entries`` is indexed by state number. What it lacks, and every impossible cell, is 0."""
    array = np.zeros((len(sums), len(cards), 2, *entries.shape[1:]))
    for (total, card, ace), entry in zip(STATES, np.nan_to_num(entries), strict=True):
        if total in sums:
            array[sums.index(total), cards.index(card), aces.index(ace)] = entry
    return array


def shuffled(entries, chance):
    """In a layout drawn at random, with its axes in any order and either action first."""
    array = as_array(entries, *LAYOUTS[chance.integers(len(LAYOUTS))])
    if entries.ndim == 2 and chance.integers(2):
        array = array[..., ::-1]
    return array.transpose(chance.permutation(array.ndim))
