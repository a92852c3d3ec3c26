import statistics
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pcap.frames import ACK, FIN, RST, START_NS, SYN, ethernet, pcap, tcp, timed, udp
from tests.pcap.frames import CLIENT as C
from tests.pcap.frames import SERVER as S


def opening(sequence=100):
    return [tcp(C, S, SYN, sequence=sequence), tcp(S, C, SYN | ACK), tcp(C, S)]


CLOSE = [tcp(C, S, FIN | ACK), tcp(S, C, FIN | ACK), tcp(C, S)]
HIGH = (S[0], 8443)


@pytest.mark.parametrize(
    ("packets", "counts"),
    [
        pytest.param(opening() + CLOSE, [6], id="the last ACK"),
        pytest.param(opening() + CLOSE + opening(900), [6, 3], id="a reused port"),
        pytest.param(opening() + CLOSE + opening(), [6, 3], id="a reused sequence number"),
        pytest.param(opening() + opening(900), [3, 3], id="a close that was missed"),
        pytest.param([*opening(), tcp(S, C, RST), tcp(C, S), *opening(9)], [5, 3], id="a reset"),
        pytest.param(opening()[:1] + opening()[:2] + opening(), [6], id="a SYN sent again"),
        pytest.param([tcp(C, S, SYN), tcp(S, C, SYN), tcp(C, S)], [3], id="both open at once"),
        pytest.param(opening()[1::-1], [2], id="the answer captured first"),
        pytest.param([tcp(S, C), tcp(C, S)], [2], id="joined midway"),
        pytest.param([tcp(HIGH, C, SYN | ACK), tcp(C, HIGH)], [2], id="the SYN missed"),
        pytest.param([tcp(C, S), udp(C, S)], [1, 1], id="two protocols"),
    ],
)
def test_a_flow_is_one_connection_from_its_initiator(extract, packets, counts):
    flows, _ = extract(pcap(timed(map(ethernet, packets))))
    assert flows["bidirectional_packets"].to_list() == counts
    assert set(flows.select("src_ip", "src_port").iter_rows()) == {C}


@pytest.mark.parametrize(("gap_ms", "flows"), [(119_999, 1), (120_000, 2)])
def test_two_idle_minutes_end_a_flow(extract, gap_ms, flows):
    assert extract(pcap(timed([udp(C, S)] * 2, gap_ms), 101))[1].flows == flows


def test_the_sequence_skips_acks_and_retransmissions(extract):
    wrapped = [(2**32 - 10, 10), (0, 20), (2**32 - 10, 10), (0, 20), (20, 30)]
    data = [tcp(C, S, payload=bytes(size), sequence=number) for number, size in wrapped]
    answers = [tcp(S, C, payload=b"x", sequence=number) for number in range(40)]
    (flow,) = extract(pcap(timed(opening() + data + answers), 101, snap=40))[0].to_dicts()
    assert flow["ppi_sizes"] == [10, 20, 30] + [1] * 27
    assert flow["ppi_directions"] == [1] * 3 + [-1] * 27
    assert flow["ppi_gaps_ms"] == [0, 1, 3] + [1] * 27


def spread(values):
    deviation = statistics.stdev(values) if len(values) > 1 else 0
    return [min(values), statistics.mean(values), deviation, max(values)] if values else [0] * 4


@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.booleans(), st.integers(0, 1400), st.integers(0, 999)),
        min_size=1,
        max_size=80,
    ),
    st.sampled_from([1, 30, 10**6]),
)
def test_statistics_equal_a_plain_count_however_the_work_is_divided(extract, script, group_packets):
    now_ms, packets, sent = 0, [], {}
    for port, reply, size, gap_ms in script:
        now_ms += gap_ms
        ends = [(C[0], 5000 + port), S]
        packets.append((START_NS + now_ms * 10**6, udp(*ends[:: -1 if reply else 1], bytes(size))))
        sent.setdefault(5000 + port, []).append((reply, now_ms, size + 28))
    flows, _ = extract(pcap(packets, 101), group_packets=group_packets)
    assert flows["src_port"].to_list() == list(sent)
    for flow in flows.to_dicts():
        for way, replies in {"bidirectional": (0, 1), "src2dst": (0,), "dst2src": (1,)}.items():
            mine = [packet for packet in sent[flow["src_port"]] if packet[0] in replies]
            sizes, gaps = [p[2] for p in mine], [b[1] - a[1] for a, b in pairwise(mine)]
            assert (flow[f"{way}_packets"], flow[f"{way}_bytes"]) == (len(sizes), sum(sizes))
            for measure, values in (("ps", sizes), ("piat_ms", gaps)):
                got = [flow[f"{way}_{name}_{measure}"] for name in ("min", "mean", "stddev", "max")]
                assert got == pytest.approx(spread(values), abs=1e-6)
