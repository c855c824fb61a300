"""The tasks, one to a folder, and what each must offer. Their drawings are in ``mcviz/render``."""

from mcviz.tasks.base import Task
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.loop.loop_task import Loop

TASKS: dict[str, Task] = {task.name: task for task in (Blackjack(), Loop())}
DEFAULT_TASK = TASKS["blackjack"]
