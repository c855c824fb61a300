"""Random numbers that depend only on (seed, stream, episode number), so any episode can be had again.

Saved runs rely on every constant here: changing one needs a new run file version.
"""

from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.engine.jit import kernel

Word = np.uint64

FRACTION_BITS = Word(52)
_FRACTION = Word(2**52 - 1)
_SPARE_BITS = Word(12)


class Keys(NamedTuple):
    """One key for each independent stream of a run."""

    main: Word
    side: Word
    """A game has two streams, so that one side's draws need not shift the other's."""
    actions: Word
    looks: Word
    """For what is only seen, such as a card's suit."""
    initial: Word


def keys_for(seed: int) -> Keys:
    return Keys(*np.random.SeedSequence(seed).generate_state(len(Keys._fields), Word))


@kernel
def word_for(key: Word, episode: int) -> Word:
    """The 64 random bits of one episode in one stream: SplitMix64, jumped to that position."""
    word = key + Word(episode) * Word(0x9E3779B97F4A7C15)
    word = (word ^ (word >> Word(30))) * Word(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> Word(27))) * Word(0x94D049BB133111EB)
    return word ^ (word >> Word(31))


@kernel
def next_digit(word: Word, base: int) -> tuple[Word, Word]:
    """Read the word's low bits as a fraction, and take its next digit in a base up to 4096.

    One digit in base 169 is two digits in base 13, so draws can be made singly or several at once.
    """
    word = (word & _FRACTION) * Word(base)
    return word, word >> FRACTION_BITS


@kernel
def next_uniform(word: Word) -> tuple[Word, float]:
    """A number in [0, 1), and the word for the next one (Knuth's 64-bit congruential step)."""
    uniform = np.int64(word >> _SPARE_BITS) * 2.0**-52
    return word * Word(6364136223846793005) + Word(1442695040888963407), float(uniform)


def uniform_values(key: Word, count: int) -> Floats:
    """That many numbers in [0, 1). Unlike those of NumPy's generators, they can never change."""
    words = word_for(key, np.arange(count))  # type: ignore[arg-type]  # (it works on arrays too)
    return np.asarray((words >> _SPARE_BITS) * 2.0**-52)
