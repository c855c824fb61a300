import pytest

import mcviz
from mcviz.common.counts import parse_count, short_count
from mcviz.runs.validation import make_setup


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("500k", 500_000),
        ("10M", 10**7),
        ("1B", 10**9),
        ("1e6", 10**6),
        ("1,000,000", 10**6),
        (" 2.5m ", 2_500_000),
        (1e12, 10**12),
    ],
)
def test_counts(typed, count):
    assert parse_count(typed) == count


@pytest.mark.parametrize(
    "typed", ["0", "-5", "1.5", "1,5", "1.000", "2e12", "1e99", "nan", "", "ten", True, None]
)
def test_bad_counts(typed):
    with pytest.raises(mcviz.InputError, match="whole number"):
        parse_count(typed)


def test_short_counts():
    assert [short_count(n) for n in (7, 950, 12_500, 999_999, 10**9)] == ["7", "950", "12.5k", "1M", "1B"]


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("dyna", {}, "not a method"),
        ("on-policy", {"epsilom": 0.1}, "not an option"),
        ("exploring-starts", {"epsilon": 0.1}, "epsilon does not apply"),
        ("off-policy-control", {"epsilon": 0.1}, "unless the behaviour is epsilon-greedy"),
        ("off-policy-control", {"alpha": 0.1}, "alpha does not apply"),
        ("on-policy", {"epsilon": 1.5}, "from 0 to 1"),
        ("on-policy", {"gamma": float("nan")}, "from 0 to 1"),
        ("on-policy", {"alpha": 0}, "above 0"),
        ("on-policy", {"seed": -1}, "seed must"),
        ("on-policy", {"rules": "vegas"}, "sab, plain, natural"),
        ("prediction", {"policy": "stick-99"}, "not a policy"),
        ("prediction", {"starts": "11,2,1"}, "not a state"),
        ("prediction", {"starts": "uniform"}, "dealt or a state"),
        ("exploring-starts", {"starts": "13,2,1"}, "uniform or dealt"),
        ("off-policy-prediction", {"behaviour": "stick-17"}, "never hits on hard 17 v A"),
        ("off-policy-control", {"behaviour": "optimal"}, "does not cover"),
        ("off-policy-control", {"behaviour": "epsilon-greedy", "epsilon": 0}, "does not cover"),
    ],
)
def test_impossible_setups_name_their_cause(method, options, message):
    with pytest.raises(mcviz.InputError, match=message):
        make_setup(method, **options)


def test_a_start_state_may_be_a_tuple():
    assert make_setup("prediction", starts=(13, 2, True)) == make_setup("prediction", starts="13, 2, 1")
