"""Taking a function from someone's file. This runs their code."""

import __future__

import ast
import linecache
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import NoReturn
from unittest.mock import patch

from gymnasium.envs.toy_text.blackjack import BlackjackEnv

from mcviz.common.errors import InputError
from mcviz.common.files import printable
from mcviz.homework.handins.sources import passages
from mcviz.homework.handins.stand_ins import stand_in_for_old_gym, stand_in_for_progress_bars
from mcviz.homework.handins.statements import Statement, names_in, needed_for, statements_in
from mcviz.homework.harness.calls import Function
from mcviz.homework.harness.recorded_env import Halt
from mcviz.homework.harness.trials import PATIENCE, quietly
from mcviz.homework.harness.watchdog import run_watched

_SECONDS_TO_IMPORT = 30.0
_MOST_NAMES_LISTED = 8


class _Missing:
    """Stands for whatever a failed statement was to make. Only if it is used does that failure matter."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def fail(self, *arguments: object, **keywords: object) -> NoReturn:
        raise self._error

    __getattr__ = __call__ = __getitem__ = __iter__ = __float__ = __index__ = __mul__ = __rmul__ = fail


def function_from(path: Path, expression: str) -> tuple[Function, list[str]]:
    """Also gives notes for the verdict. Raises whatever their code raises.

    ``expression`` is the function's name, or a lambda.
    """
    statements: list[Statement] = []
    for passage in passages(path):
        linecache.cache[passage.name] = (len(passage.text), None, passage.text.splitlines(True), passage.name)
        statements += statements_in(passage)
    wanted = names_in(expression)[1]
    module = sys.modules["homework"] = ModuleType("homework")
    module.__file__ = str(path)
    sys.path.append(str(path.parent))
    stand_in_for_old_gym()
    stand_in_for_progress_bars()
    needed = needed_for(wanted, statements)
    with quietly(), patch.object(BlackjackEnv, "step", _refuse_to_train):
        for statement in needed:
            _run(statement, vars(module))
    if expression.isidentifier() and expression not in vars(module):
        _explain_absence(expression, statements)
    function: object = eval(expression, vars(module))  # It comes from the command line, not from the file.
    if isinstance(function, _Missing):
        function.fail()
    if not callable(function):
        raise InputError(f"Its {expression} is not a function.")
    return function, list(_versions_taken(needed, statements))


def _versions_taken(needed: list[Statement], statements: list[Statement]) -> Iterator[str]:
    """Of the things that it relies on, and that the file defines in more than one way."""
    versions = defaultdict(set)
    for statement in statements:
        if (name := statement.defined_name) and isinstance(statement.node, ast.stmt):
            versions[name].add(ast.unparse(statement.node))
    for name, statement in {each.defined_name: each for each in needed}.items():
        if name and len(versions[name]) > 1:
            place = f"line {statement.node.lineno} of {printable(statement.passage.name)}"
            yield f"{name} is defined more than once, and was taken from {place}."


def _run(statement: Statement, names: dict[str, object]) -> None:
    before = dict(names)
    try:
        if isinstance(statement.node, SyntaxError):
            raise statement.node
        # Annotations are left unevaluated, as they would be under the import that was left out.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([statement.node], []), statement.passage.name, "exec", flags)
        seconds = _SECONDS_TO_IMPORT if statement.is_import else PATIENCE
        run_watched(partial(exec, code, names), lambda: 0, seconds, seconds)
    except BaseException as error:
        names |= {name: _Missing(error) for name in statement.binds - names.keys()} | before


def _refuse_to_train(env: BlackjackEnv, action: object) -> NoReturn:
    raise Halt("It depends on the file's own training, which is not run,")


def _explain_absence(name: str, statements: list[Statement]) -> NoReturn:
    if len(statements) == 1 and isinstance(statements[0].node, SyntaxError):
        raise statements[0].node
    functions = dict.fromkeys(each.node.name for each in statements if isinstance(each.node, ast.FunctionDef))
    has = f" It has {', '.join(list(functions)[:_MOST_NAMES_LISTED])}." if functions else ""
    remedy = " Rename the right one, or name it with --function." * bool(functions)
    raise InputError(f"It has no function named {name}.{has}{remedy}")
