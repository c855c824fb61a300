import os
import signal

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Under nohup, the processes that the tests start would ignore the hang-ups that they are sent.
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own settings and runs."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MCVIZ_HOME", str(folder))
    return folder
