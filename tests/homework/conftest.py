from pathlib import Path

import numpy as np
import pytest

from mcviz.tasks.blackjack import solver


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def q():
    """The optimal Q-values with some noise, as [state, action]."""
    return np.clip(solver.best().q + np.random.default_rng(0).normal(0, 0.03, solver.best().q.shape), -1, 1)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
