"""Figures as PNG, SVG, PDF, CSV and GIF, drawn by the screen's own code. No display is needed."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QFontInfo, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from mcviz.common.errors import InputError
from mcviz.common.files import PathLike
from mcviz.common.plots import PICTURE_SUFFIXES, Figure
from mcviz.render.faults import failing_on_faults
from mcviz.render.ink import font, paragraph
from mcviz.render.look import Look
from mcviz.render.sheet import Sheet
from mcviz.runs.storage.outputs import write_output

_MARGIN, _CAPTION = 18, 44


@contextmanager
def _scratch_sheet() -> Iterator[Sheet]:
    sheet = Sheet()
    try:
        yield sheet
    finally:
        sheet.close()
        shiboken6.delete(sheet)


def _paint(painter: QPainter, figure: Figure, look: Look) -> None:
    width, height = figure.size
    area = QRectF(
        _MARGIN,
        _MARGIN,
        width - 2 * _MARGIN,
        height - _MARGIN - (_CAPTION + 6 if figure.caption else _MARGIN),
    )
    painter.fillRect(QRectF(0, 0, width, height), QColor(look.theme.panel))
    with failing_on_faults(), _scratch_sheet() as sheet:
        sheet.present(figure, look)
        sheet.arrange(area.width(), area.height())
        sheet.scene().prepareForPaint()
        sheet.scene().render(painter, area, QRectF(0, 0, area.width(), area.height()))
    paragraph(
        painter,
        QRectF(_MARGIN, area.bottom() + 2, area.width(), _CAPTION),
        figure.caption,
        14,
        look.theme.muted,
    )


def to_image(figure: Figure, look: Look, scale: int = 2) -> QImage:
    image = QImage(QSize(*figure.size) * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        _paint(painter, figure, look)
    image.setDevicePixelRatio(1)
    return image


def picture_bytes(figure: Figure, look: Look, suffix: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QPdfWriter
    if suffix == ".png":
        to_image(figure, look).save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())
    if suffix == ".svg":
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The first version that can clip.
        device.setOutputDevice(buffer)
        device.setSize(QSize(*figure.size))
        device.setViewBox(QRect(0, 0, *figure.size))
    else:
        device = QPdfWriter(buffer)
        device.setPageSize(QPageSize(QSizeF(*figure.size) / 96, QPageSize.Unit.Inch))
        device.setPageMargins(QMarginsF())
    device.setResolution(96)
    device.setTitle(figure.caption)
    with QPainter(device) as painter:
        _paint(painter, figure, look)
    content = bytes(buffer.data().data())
    return _with_known_fonts(content) if suffix == ".svg" else content


def _with_known_fonts(svg: bytes) -> bytes:
    """Qt writes a name of its own, such as Sans Serif, for which a browser falls back on Times."""
    drawn_in = re.sub(r"[^\w .-]", "", QFontInfo(font(12)).family())
    families = f"""font-family="'{drawn_in}', Helvetica, Arial, sans-serif\""""
    return re.sub(rb'font-family="[^"]*"', families.encode(), svg)


def export_figure(figure: Figure, look: Look, path: PathLike) -> None:
    """The name's ending picks the format."""
    suffix = Path(path).suffix.lower()
    if suffix == ".csv" and figure.csv:
        write_output(path, figure.csv().encode())
    elif suffix in PICTURE_SUFFIXES:
        write_output(path, picture_bytes(figure, look, suffix))
    else:
        endings = ", ".join(PICTURE_SUFFIXES) + (" or .csv" if figure.csv else "")
        raise InputError(f"Cannot export {path}: the name must end in {endings}.")


def write_gif(frames: list[tuple[QImage, int]], path: PathLike) -> None:
    """Each frame with its time in milliseconds. Any thread may call this."""
    from PIL import Image

    def pixels(image: QImage) -> Image.Image:
        return Image.frombytes("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "BGRX")

    # One palette for all frames stops flat colours from flickering, and lets unchanged parts be left out.
    samples = [pixels(image) for image, _ in frames[:: max(len(frames) // 6, 1)] + frames[-1:]]
    strip = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for row, sample in enumerate(samples):
        strip.paste(sample, (0, row * sample.height))
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (pixels(image).quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in frames)
    content = io.BytesIO()
    first.save(
        content,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=[time for _, time in frames],
        loop=0,
        optimize=False,
    )
    write_output(path, content.getvalue())
