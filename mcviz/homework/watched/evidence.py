"""What is known of a watched loop. It is all that passes from their process to the window's."""

from typing import NamedTuple

from mcviz.homework.audit.assignment import Q_COLUMNS, V_COLUMNS, Assignment
from mcviz.homework.harness.returned import Candidate
from mcviz.runs.recorded.tape import Tape


class Brief(NamedTuple):
    """What ``watch`` was told."""

    assignment: Assignment
    is_named: bool
    """Without a method nothing is checked, and the assignment only holds the options."""

    @property
    def answers(self) -> list[tuple[int, ...]]:
        """The columns of each kind of table that it may have."""
        return self.assignment.answers if self.is_named else [Q_COLUMNS, V_COLUMNS]


class LoopEvidence(NamedTuple):
    tape: Tape
    reading: Candidate | None = None
    """None until it is clear how the table is indexed."""
    obstacle: str = ""
    """Why single updates cannot be seen, if they cannot."""
    left_out: int = 0
    """Hands that were begun, and not played to their end."""
    is_over: bool = False
    """Whether the loop seems to have ended. The last hand's update has then been looked for."""
    repeated_seed: int | None = None
    replaced: str = ""
    """The variable that held the table, if it now holds something else."""
