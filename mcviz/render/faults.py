"""Errors while painting. One that gets back into Qt crashes the whole program, so none may."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Protocol

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mcviz.common.errors import InputError
from mcviz.render.ink import paragraph, rounded
from mcviz.render.theme import LIGHT_INK, MISMATCH


class Painted(Protocol):
    def boundingRect(self) -> QRectF: ...


_collectors: list[list[Exception]] = []


def guarded(paint: Callable[..., None]) -> Callable[..., None]:
    """For an item's ``paint``: an error is painted in the item's place, and reported once."""

    @wraps(paint)
    def paint_or_explain(item: Painted, painter: QPainter, *rest: object) -> None:
        whole = painter.worldTransform()
        try:
            paint(item, painter, *rest)
        except Exception as error:
            if _collectors:
                _collectors[-1].append(error)
                return
            if vars(item).get("reported_fault") is not type(error):
                vars(item)["reported_fault"] = type(error)
                sys.excepthook(type(error), error, error.__traceback__)
            area = whole.mapRect(item.boundingRect())
            painter.resetTransform()
            _explain(painter, area, error)

    return paint_or_explain


@contextmanager
def failing_on_faults() -> Iterator[None]:
    """For an export, which must fail rather than save a broken picture."""
    faults: list[Exception] = []
    _collectors.append(faults)
    try:
        yield
    finally:
        _collectors.pop()
    if faults:
        raise InputError(_describe(faults[0])) from faults[0]


def _describe(error: Exception) -> str:
    return f"This could not be drawn, which is a fault in mcviz. {type(error).__name__}: {error!s:.200}"


def _explain(painter: QPainter, area: QRectF, error: Exception) -> None:
    rounded(painter, area, 6, MISMATCH)
    paragraph(painter, area.adjusted(8, 4, -8, -4), _describe(error), 14, LIGHT_INK, centred=True)
