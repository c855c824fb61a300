import pytest

from tests.gui.driver import Driver


@pytest.fixture
def reopen(qtbot, qapp):
    """Gives a function that closes the window, if one is open, and opens another."""
    qapp.setStyle("Fusion")
    drivers = []

    def fresh_window(**options):
        while drivers:
            drivers.pop().close()
        drivers.append(Driver(**options))
        return drivers[0]

    yield fresh_window
    while drivers:
        drivers.pop().close()


@pytest.fixture
def app(reopen):
    return reopen()
