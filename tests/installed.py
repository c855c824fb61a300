"""Checks an installed mcviz. Copy this out of the checkout, and run it with the installation's Python."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import mcviz
from mcviz.render.application import application

assert Path(mcviz.__file__).is_relative_to(sys.prefix), f"{mcviz.__file__} is not the installed copy"

with tempfile.TemporaryDirectory() as folder:
    os.environ["MCVIZ_HOME"] = folder
    app = application()
    from PySide6.QtCore import QTimer

    from mcviz.gui.window import Window

    window = Window()
    window.show()
    assert not window.windowIcon().pixmap(32).isNull()
    assert "lesson 8" in window.menus.actions
    window.session.training.set_limit(100_000)
    window.menus.actions["full speed"].trigger()
    window.model.changed.connect(lambda _: window.model.run.training or window.close())
    QTimer.singleShot(120_000, window.close)
    window.closed.connect(app.quit)
    app.exec()
    assert window.model.learning.score == mcviz.train("exploring-starts", 100_000).score

    figure = Path(folder, "figure.svg")
    command = Path(sysconfig.get_path("scripts"), "mcviz")
    subprocess.run([command, "figure", "5.3", "--out", figure], check=True)
    assert "Mean squared error" in figure.read_text(encoding="utf-8")

    assert mcviz.plot(mcviz.solve(), "q")._repr_png_().startswith(b"\x89PNG")

    homework, pages = Path(folder, "homework.py"), Path(folder, "pages")
    homework.write_text("def learn(env, episodes):\n    return 1 / 0\n", encoding="utf-8")
    verify = ["verify", "sarsa", homework, "--function", "learn", "--feedback", pages]
    subprocess.run([command, *verify], capture_output=True, check=False)
    assert "line 2 of homework.py" in (pages / "homework.py.html").read_text(encoding="utf-8")

print(f"The installed mcviz works on Python {sys.version.split()[0]}.")
