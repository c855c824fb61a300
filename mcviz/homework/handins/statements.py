"""Which of a file's statements a function needs. The rest, its own long training among them, are left out."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

from mcviz.homework.handins.sources import Passage, without_magics

_DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class Statement:
    passage: Passage
    node: ast.stmt | SyntaxError
    """The error, for a passage that cannot be parsed."""
    binds: set[str]
    uses: set[str]

    @property
    def only_defines(self) -> bool:
        return isinstance(self.node, (*_DEFINING, SyntaxError))

    @property
    def defined_name(self) -> str | None:
        """That of a function, a class or a constant."""
        match self.node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                return name
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant()):
                return name
        return None

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_always_needed(self) -> bool:
        """There is no telling what these bring in."""
        if isinstance(self.node, ast.ImportFrom):
            return self.node.names[0].name == "*"
        return isinstance(self.node, ast.Expr) and ast.unparse(self.node).startswith("sys.path.")

    @property
    def may_change_what_it_uses(self) -> bool:
        """As ``policy[s] = 1`` does, or a call, or a loop."""
        is_plain = isinstance(self.node, ast.Assign) and all(
            isinstance(to, ast.Name | ast.Tuple) for to in self.node.targets
        )
        return not (self.only_defines or is_plain or isinstance(self.node, ast.Assert))


def statements_in(passage: Passage) -> Iterator[Statement]:
    """What a file does only when it is the main program counts too, since constants are often set there."""
    try:
        body = _parsed(passage).body
    except SyntaxError as error:
        yield Statement(
            passage, error, set(re.findall(r"(?m)^\s*(?:def|class)\s+(\w+)", passage.text)), set()
        )
        return
    for node in body:
        is_main = isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
        for each in node.body if isinstance(node, ast.If) and is_main else [node]:
            yield Statement(passage, each, *names_in(ast.unparse(each)))


def needed_for(wanted: set[str], statements: list[Statement]) -> list[Statement]:
    """The file is taken as it stood when it last used the function: later cells may serve another."""
    defined = max((place for place, each in enumerate(statements) if each.binds & wanted), default=0)
    uses = [
        place
        for place, each in enumerate(statements)
        if place > defined and not each.only_defines and each.uses & wanted
    ]
    last_use = max(uses, default=len(statements))
    before = [each for place, each in enumerate(statements[:last_use]) if place not in uses]
    bound = {name for each in before for name in each.binds}
    data = {name for each in before if not each.only_defines for name in each.binds}
    data -= {name for each in before if each.only_defines or _imports(each) for name in each.binds}
    needed, chosen = set(wanted), dict[Statement, None]()
    while True:
        found = [
            each
            for each in before
            if each.binds & needed
            or each.is_always_needed
            or (each.may_change_what_it_uses and each.uses & needed & data)
        ]
        found += [each for each in statements[last_use:] if each.binds & (needed - bound)]
        if len(found) == len(chosen):
            return found
        chosen = dict.fromkeys(found)
        needed |= {name for each in found for name in each.uses}


def names_in(code: str) -> tuple[set[str], set[str]]:
    """The global names that it binds, and those that it uses, also inside its functions."""
    try:
        top = symtable.symtable(code, "", "exec")
    except SyntaxError:  # Running it will say what is wrong.
        return set(re.findall(r"^(?:def|class) (\w+)", code)), set()
    binds = {each.get_name() for each in top.get_symbols() if each.is_assigned() or each.is_imported()}
    return binds, set(_globals_used(top))


def _globals_used(table: symtable.SymbolTable) -> Iterator[str]:
    is_top = table.get_type() == "module"
    for each in table.get_symbols():
        if each.is_referenced() if is_top else each.is_global():
            yield each.get_name()
    for child in table.get_children():
        yield from _globals_used(child)


def _imports(statement: Statement) -> bool:
    """Also inside a try."""
    node = statement.node
    return isinstance(node, ast.stmt) and any(isinstance(each, _DEFINING) for each in ast.walk(node))


def _parsed(passage: Passage) -> ast.Module:
    try:
        return ast.parse(passage.text, passage.name)
    except SyntaxError:
        return ast.parse(without_magics(passage.text), passage.name)
