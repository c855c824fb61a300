"""What a widget really paints: its words with their places, and its pixels. Nothing here asks the model."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer, QPoint, QPointF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from mcviz.common.counts import parse_count
from tests.gui.driver import rest


class Word(NamedTuple):
    """One painted line of text. x and y are its middle."""

    text: str
    x: float
    y: float
    colour: str


def words(widget):
    """In the order painted."""
    rest(1)
    buffer, device = QBuffer(), QSvgGenerator()
    device.setOutputDevice(buffer)
    device.setSize(widget.size())
    device.setResolution(72)
    with QPainter(device) as painter:
        QWidget.render(widget, painter, QPoint())
    lines = []
    for group in ElementTree.fromstring(buffer.data().data()).findall(".//{*}g"):
        for text in group.findall("{*}text"):
            start, end = _ends(text, group)
            # Qt paints a line in pieces where its script changes, as at a Greek letter.
            if lines and (start - lines[-1][2]).manhattanLength() < 1.5:
                lines[-1][0] += text.text or ""
                lines[-1][2] = end
            elif float(text.get("fill-opacity")) > 0:
                lines.append([text.text or "", start, end, text.get("fill")])
    return [
        Word(text.strip(), *((start + end) / 2).toTuple(), colour)
        for text, start, end, colour in lines
        if text.strip()
    ]


def _ends(text, group):
    font = QFont()
    font.setPixelSize(round(float(text.get("font-size"))))
    font.setBold(int(text.get("font-weight")) > 400)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    metrics = QFontMetricsF(font)
    transform = QTransform(*map(float, re.findall(r"[-+.\de]+", group.get("transform"))))
    start = QPointF(float(text.get("x")), float(text.get("y")) - metrics.capHeight() / 2)
    return transform.map(start), transform.map(start + QPointF(metrics.horizontalAdvance(text.text or ""), 0))


def prose(widget):
    """All its words as one line, so that wrapping does not matter."""
    return " ".join(" ".join(word.text for word in words(widget)).split())


def find(painted, text):
    """The one word with that text."""
    (word,) = [word for word in painted if word.text == text]
    return word


def row_of(painted, text):
    """The texts to the right of that one, on its line."""
    head = find(painted, text)
    beside = [word for word in painted if abs(word.y - head.y) < 3 and word.x > head.x]
    return [word.text for word in sorted(beside, key=lambda word: word.x)]


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def pixels(widget):
    """[y, x, red green blue]"""
    rest(1)
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rows[..., :3].astype(int)


def matching(picture, colour, tolerance=24):
    """Where the picture has that colour."""
    return abs(picture - QColor(colour).getRgb()[:3]).max(axis=-1) <= tolerance


def map_cells(widget):
    """The word in each cell of the two maps, by the state that the title and axis labels give it."""
    painted, cells = words(widget), {}
    titles = {1: find(painted, "Usable ace"), 0: find(painted, "No usable ace")}
    for first in (word for word in painted if word.text == "A"):
        ace = min(titles, key=lambda ace: abs(titles[ace].x - first.x))
        cards = sorted((word for word in painted if word.y == first.y and word.x >= first.x), key=_x)[:10]
        left = [word for word in painted if word.text.isdigit() and word.x < first.x - 5 and word.y < first.y]
        for total in sorted(left, key=_x)[-10:]:
            for card in cards:
                state = int(total.text), int(card.text.replace("A", "1")), ace
                (cells[state],) = [
                    word for word in painted if abs(word.x - card.x) + abs(word.y - total.y) < 4
                ]
    assert len(cells) == 200
    return cells


def _x(word):
    return word.x


class Axes:
    """A chart's scales, fitted to its tick labels."""

    def __init__(self, painted, log_y=False):
        ticks = [word for word in painted if re.fullmatch(r"−?[\d.]+[kMB]?", word.text)]
        bottom = max(word.y for word in ticks)
        across, up = [word for word in ticks if word.y == bottom], [word for word in ticks if word.y < bottom]
        self._scale = np.log10 if log_y else np.array
        counts = [parse_count(word.text) for word in across]
        self._x = np.polyfit(np.log10(counts), [word.x for word in across], 1)
        self._y = np.polyfit(self._scale([number(word.text) for word in up]), [word.y for word in up], 1)

    def has(self, picture, episodes, value, colour):
        """Whether a line of that colour passes through that point."""
        x, y = round(np.polyval(self._x, np.log10(episodes))), round(np.polyval(self._y, self._scale(value)))
        return matching(picture[y - 3 : y + 4, x - 5 : x + 6], colour, 40).any()
