import pytest
from hypothesis import given
from hypothesis import strategies as st

from netgent.errors import InputError
from netgent.network.conditions import PRESETS, Condition, condition_from, parse_condition


def test_the_designs_example_is_read():
    assert parse_condition("down=8Mbit,up=1Mbit,rtt=40ms,loss=0.5%") == Condition(
        8e6, 1e6, 40, loss=0.005, name="down8Mbit_up1Mbit_rtt40ms_loss0.5pct"
    )


@pytest.mark.parametrize("text", ["Down = 8 Mbps, RTT=40 ms", "rtt=0.04s,down=8000kbit/s,"])
def test_spelling_changes_nothing(text):
    assert parse_condition(text) == parse_condition("down=8Mbit,rtt=40ms")


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_keeps_its_name(name):
    assert parse_condition(name).name == name
    assert bool(parse_condition(name).steps) == (name != "unshaped")


def test_a_schedule_carries_earlier_settings_on():
    steps = condition_from("dip", {"preset": "dsl", "down@30s": "1Mbit", "loss@1min": "2%"}).steps
    assert [(s.at_s, s.down_bps, s.rtt_ms, s.loss) for s in steps] == [
        (0, 8e6, 40, 0),
        (30, 1e6, 40, 0),
        (60, 1e6, 40, 0.02),
    ]


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("down=8", "Give a unit"),
        ("down=8MB/s", "Give a unit"),
        ("down=0", "Leave it out"),
        ("latency=40ms", 'Did you mean "rtt"'),
        ("loss=0.5", "0.5%"),
        ("loss=101%", "over 100%"),
        ("dls", "no preset"),
        ("rtt=1ms,rtt=2ms", "twice"),
        ("rtt=1ms,RTT=2ms", "twice"),
        ("down@soon=1Mbit", "needs a time"),
        ("queue=10ms", "Add down or up"),
        ("", "empty"),
        ("rtt=9ms,cross=x", "needs a bottleneck"),
        ("dsl,cross=iperf3 -c host", "NETGENT_CROSS_"),
    ],
)
def test_a_mistake_is_told_with_its_fix(text, fix):
    with pytest.raises(InputError, match=fix):
        parse_condition(text)


WORDS = ["down=", "rtt=", "loss=", "queue=", "up@", "=", ",", "8", ".5", "Mbit", "s", "%", "é"]


@given(st.lists(st.sampled_from(WORDS), max_size=8).map("".join))
def test_any_text_is_a_condition_or_an_input_error(text):
    try:
        assert parse_condition(text).name
    except InputError as error:
        assert "ondition" in str(error)
