"""Any input either opens or is refused with its cause."""

import contextlib
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcviz.common.errors import InputError
from mcviz.homework.formats.loading import LARGEST_FILE
from mcviz.homework.grader import grade
from mcviz.homework.submission import read_table


def npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


def npy_claiming(shape, dtype="<f8"):
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(content := io.BytesIO(), header)
    return content.getvalue()


def zipped(name, member):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, member)
    return content.getvalue()


REFUSALS = {
    "empty": (b"", "it is empty"),
    "blank": (b"\n \n", "it is empty"),
    "prose": (b"Here is my homework.\nIt took a while.", "no table was found"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
    "oversized": (b"1" * (LARGEST_FILE + 1), "over 2 MB"),
    "many cells": (b"12,2,0,1\n" * 100_000, "over 20,000 cells"),
    "zip bomb": (zipped("Q.npy", bytes(4 * LARGEST_FILE)), "unpacked, it is over 2 MB"),
    "workbook": (zipped("xl/workbook.xml", b""), "damaged or cut short"),
    "huge header": (npy_claiming((10**7, 10**7)), "damaged or cut short"),
    "huge and weightless": (npy_claiming((10**6, 10**6), "|V0"), "over 20,000 cells"),
    "huge and hollow": (zipped("Q.npy", npy_claiming((10**9, 0))), "over 20,000 cells"),
    "wrong shape": (npy(np.ones((5, 7))), "5×7 entries are not laid out"),
    "deep JSON": (b"[" * 100_000, "nested too deeply"),
    "printed dict": (b"{(13, 2, True): [0.1, 0.2], (13, 3", "not a whole printed dict"),
    "settings": (b'{"gamma": 1}', "'gamma' is not a state"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_the_cause_is_named(saved, case):
    content, cause = REFUSALS[case]
    with pytest.raises(InputError, match=cause):
        read_table(saved(content, "table"))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="it is a folder"):
        read_table(tmp_path)


def test_a_vast_empty_array_is_not_walked():
    with pytest.raises(InputError, match="over 20,000 cells"):
        read_table([np.empty((10**6, 10**6, 0))])


def test_a_list_that_holds_itself():
    endless = [0]
    endless.append(endless)
    with pytest.raises(InputError, match="nested too deeply"):
        read_table(endless)


def opens_or_is_refused(source):
    with contextlib.suppress(InputError):
        report = grade(read_table(source))
        assert str(report)
        json.dumps(report.as_json(), allow_nan=False)


SCRAPS = [
    b"",
    b",",
    b";",
    b"\n",
    b'"',
    b"A",
    b"-",
    b"(",
    b"[",
    b"1e999",
    b"1e300",
    b"nan",
    b"99",
    b"hit",
    b"\0",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 200) | st.integers(0, 13_000), st.integers(0, 9), st.sampled_from(SCRAPS))
)


@pytest.mark.parametrize("name", ["long.csv", "chart.csv", "dict-with-bust-keys.json", "array-32x11x2x2.npy"])
@given(edits=EDITS, length=st.none() | st.integers(0, 1000))
def test_damaged_samples(samples, tmp_path_factory, name, edits, length):
    content = bytearray((samples / name).read_bytes())
    for place, removed, scrap in edits:
        content[place : place + removed] = scrap
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content[:length])
    opens_or_is_refused(path)


WORDS = st.sampled_from(
    ["Q", "N", "policy", "hit", "stick", "soft", "sum", "dealer", "(13, 2, True)", "arr_0", "A"]
)
KEYS = WORDS | st.integers(-1, 33) | st.tuples(st.integers(0, 33), st.integers(0, 11), st.booleans())
OBJECTS = st.recursive(
    st.none() | st.floats() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=6),
)


@given(st.dictionaries(KEYS, OBJECTS) | st.lists(OBJECTS))
def test_any_object(source):
    opens_or_is_refused(source)


@given(
    st.lists(st.sampled_from([0, 1, 2, 3, 10, 11, 22, 200, 280]), max_size=4).filter(
        lambda s: np.prod(s) < 1e5
    ),
    st.sampled_from([float, int, bool, complex, "U3", np.float16]),
)
def test_any_array(shape, dtype):
    opens_or_is_refused(np.random.default_rng(0).normal(size=shape).astype(dtype))
