"""The real window, on the display if there is one."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle

import numpy as np
import psutil

import mcviz
from mcviz.gui.launch import launch
from mcviz.render.application import application
from tests.benchmarks.baseline import matplotlib_redraw, seconds, show

# The command line's own start, up to the window's first painting.
UNTIL_PAINTED = """
import os
from mcviz.render.application import application
application()
from mcviz.gui.panels.bars.timeline import Track
Track.paintEvent = lambda *_: os._exit(0)
from mcviz.cli import main
main()
"""


def window():
    """The window."""
    if sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as cache:
        cold = os.environ | {"NUMBA_CACHE_DIR": cache}
        start = partial(subprocess.run, [sys.executable, "-c", UNTIL_PAINTED], env=cold, check=True)
        show("until first painted, with nothing compiled", f"{seconds(start):.2f} s")
    app = application()
    from PySide6.QtCore import QTimer

    from tests.gui.driver import Driver

    def measure():
        driver = Driver(window=next(each for each in app.topLevelWidgets() if hasattr(each, "session")))
        try:
            for part in (_full_speed, _dragging, _studies, _refresh):
                part(driver)
        finally:
            driver.window.close()

    QTimer.singleShot(0, measure)
    launch()


def _gaps(work):
    """Do the work, and describe the gaps between the ticks of a 1 ms timer meanwhile."""
    from PySide6.QtCore import Qt, QTimer

    ticks, timer = [], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    work()
    timer.stop()
    gaps = 1e3 * np.diff(ticks)
    return f"gaps: 99% under {np.percentile(gaps, 99):.0f} ms, worst {gaps.max():.0f} ms"


def _full_speed(app):
    from tests.gui.driver import rest

    app.poll_ms = 100  # Looking takes the interpreter from Gymnasium.
    for source, episodes in (("gymnasium", 300_000), ("builtin", 10**9)):
        app.set_option("source", source)
        app.settle()
        headless = (
            episodes / 4 / seconds(partial(mcviz.train, "exploring-starts", episodes // 4, source=source))
        )
        rest(100)
        rate = episodes / seconds(partial(app.train_to, episodes), 1)
        show(f"{source}: full speed, against headless", f"{rate:,.0f} a second, {rate / headless:.0%}")
        memory, policy = psutil.Process().memory_info().rss, app.model.learning.score.matching
        show(f"  after {episodes:,} episodes", f"{memory / 1e6:.0f} MB; {policy}/200 optimal")
        # The timer itself takes time from Gymnasium, so the gaps are measured apart from the rate.
        show("  training on", _gaps(partial(app.train_to, episodes * 3 // 2)))


def _dragging(app):
    from tests.gui.driver import rest

    app.poll_ms = 2

    def drag():
        for episode in np.geomspace(1, 10**9, 300):
            app.scrub(episode)
            rest(8)

    show("dragging the timeline", _gaps(drag))
    places = cycle([987_654_321, 555_555_555, 1_234_567_890, 700_000_001, 820_000_000])
    show("going to a typed episode", f"{1e3 * seconds(lambda: app.go_to(next(places)), 5):.0f} ms")


def _studies(app):
    def compute(page, button):
        app.press(page)
        app.click(button)
        app.settle()

    show("figure 5.4", _gaps(partial(compute, "Ctrl+2", app.space.figure.switch.buttons["5.4"])))
    show("a comparison", _gaps(partial(compute, "Ctrl+3", app.space.line_up.start)))
    app.press("Ctrl+1")


def _refresh(app):
    snapshots = cycle(app.model.run.history.milestones[-60:])
    panels = app.space.surfaces, app.space.maps, app.space.curves

    def refresh():
        app.session.playback.rest_on(next(snapshots))
        for panel in panels:
            panel.refresh()
            panel.sheet.viewport().repaint()

    ours, theirs = seconds(refresh, 120), seconds(matplotlib_redraw(mcviz.Run(app.model.run.history)), 7)
    show(
        "redrawing surfaces, maps and curves; matplotlib",
        f"{1e3 * ours:.1f} ms; {1e3 * theirs:.0f} ms: {theirs / ours:.0f}x",
    )
