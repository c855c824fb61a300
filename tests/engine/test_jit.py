import os

from tests.helpers import run_mcviz


def test_a_damaged_compile_cache_is_rebuilt(tmp_path):
    def train():
        arguments = "train", "prediction", "--episodes", 1000, "--csv", "-"
        return run_mcviz(*arguments, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})

    expected = train().stdout
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    result = train()
    assert (result.returncode, result.stdout) == (0, expected)
    assert index.stat().st_size > 0
