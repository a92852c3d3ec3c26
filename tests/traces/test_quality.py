from netgent.states.run import QoeSample
from netgent.traces.quality import summarize


def test_only_a_wait_that_interrupts_playing_is_a_stall():
    events = {0: "play", 0.1: "waiting", 1.5: "playing", 3: "waiting", 4: "sample", 5: "playing"}
    events |= {6: "seeking", 6.1: "waiting", 8: "playing"}
    log = [QoeSample(t, event, "a", 0, 0, 640, 360, 0, 0, False) for t, event in events.items()]
    quality = summarize(log)
    assert (quality.startup_s, quality.stalls, quality.stalled_s) == (1.5, 1, 2)
