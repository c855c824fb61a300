"""The loop, compiled.

Right ends the episode with no reward. Left returns to the state with probability 0.9, and otherwise ends the
episode with a reward of 1.
"""

from mcviz.engine.agent import END
from mcviz.engine.chance import Word, next_uniform
from mcviz.engine.jit import kernel

RIGHT, LEFT = 0, 1
LOOP_CHANCE = 0.9


class Luck:
    word: Word


@kernel
def enter(loop_chance: float, luck: Luck, main_word: Word, side_word: Word) -> int:
    luck.word = main_word
    return 0


@kernel
def go(loop_chance: float, luck: Luck, t: int, state: int, action: int) -> tuple[float, int]:
    luck.word, uniform = next_uniform(luck.word)
    left, loops = action == LEFT, uniform < loop_chance
    # With & in place of "and", there is no branch for the processor to guess.
    return (1.0 if left & (not loops) else 0.0), (state if left & loops else END)


@kernel
def no_traits(loop_chance: float, luck: Luck, last_action: int) -> int:
    return 0
