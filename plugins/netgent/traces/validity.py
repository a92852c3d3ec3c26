"""Whether a run may be published: pure functions from what was recorded to checks."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from netgent.network.conditions import Step
from netgent.network.link import CaptureSummary, Link, MeasuredStep
from netgent.states.run import Outcome, RunResult
from netgent.traces.manifest import Check, RunFacts
from netgent.traces.quality import played_s, streams

RATE_TOLERANCE = DELAY_TOLERANCE = 0.05
DELAY_FLOOR_MS = 2.0
MOST_RUNNABLE_PER_CORE = 10
_MOST_FROZEN_SHARE = 0.25
_LOSS_SIGMAS = 5
_LEAST_CROSS_BYTES = 10_000  # More than attempts to connect that nothing answers.
_ENOUGH_BACKLOG_S = 0.5
_LINK_HEADER_BYTES = 18
_CLOCK_SLACK_S = 0.25  # The browser times requests by a clock of its own.


class ReadBack(Struct, frozen=True):
    """What reading the finished capture file found."""

    packets: int
    bytes: int
    damage: str | None = None


def check_run(facts: RunFacts, result: RunResult, link: Link | None) -> Iterator[Check]:
    completed = result.outcome is Outcome.COMPLETED
    ending = f"the run ended as {result.outcome}" + (f": {result.reason}" if result.reason else "")
    yield Check("outcome", completed, "the run completed" if completed else ending)
    yield from _condition_checks(facts, link)
    if facts.watched_s:
        played = played_s(result.qoe)
        # Samples miss up to a second at the ends of a watch.
        enough = played > 0 and played >= 0.9 * facts.watched_s - 1
        detail = f"media advanced {played:.1f} s of the {facts.watched_s:g} s watched"
        yield Check("playback", enough, detail)
    if call := streams(result.qoe):
        sent, got = (sum(s.packets or 0 for s in streams(call, way)) for way in ("send", "receive"))
        detail = f"the call sent {sent:,} packets of media and received {got:,}"
        yield Check("call", sent + got > 0, detail)


def check_party(each: Sequence[Sequence[Check]]) -> Check:
    """A call of three is not one if a participant's run is unsound."""
    faults = [(n, c) for n, checks in enumerate(each, 1) for c in checks if not c.passed]
    detail = "; ".join(f"for participant {n}, {check.detail}" for n, check in faults)
    return Check("participants", not faults, detail or f"all {len(each)} runs are sound")


def check_capture(
    result: RunResult, summary: CaptureSummary, read_back: ReadBack, mtu: int
) -> Iterator[Check]:
    drops = summary.kernel_drops
    yield Check("drops", drops == 0, f"the kernel dropped {drops:,} packets from the capture")
    limit, largest = mtu + _LINK_HEADER_BYTES, summary.largest_frame
    advice = f", over the wire's {limit:,}: switch the link's offloads off" * (largest > limit)
    yield Check("frame size", not advice, f"the largest frame has {largest:,} bytes{advice}")
    whole = read_back == ReadBack(summary.packets, summary.bytes)
    detail = f"the file holds {read_back.packets:,} of the {summary.packets:,} packets captured"
    yield Check("parses", whole, read_back.damage or detail)
    gap = _coverage_gap(result, summary)
    yield Check("coverage", not gap, gap or "the capture covers the whole run")
    lasted_s = summary.stopped_s - summary.started_s
    starved = (
        summary.runnable_per_core > MOST_RUNNABLE_PER_CORE
        or summary.frozen_s > _MOST_FROZEN_SHARE * lasted_s
    )
    detail = (
        f"{summary.runnable_per_core:.1f} threads wanted each core, and the machine stood still "
        f"for {summary.frozen_s:.1f} of {lasted_s:.1f} s"
    )
    yield Check("cpu", not starved, detail + ": run fewer at once" * starved)


def _coverage_gap(result: RunResult, summary: CaptureSummary) -> str | None:
    if summary.first_s is None or summary.last_s is None:
        return "the capture holds no packet"
    starts = [event.start_s for event in result.events] + [r.start_s for r in result.requests]
    if summary.started_s > min(starts, default=result.end_s) + _CLOCK_SLACK_S:
        return "the capture began after the run did"
    ends = [event.end_s for event in result.events]
    if summary.stopped_s < max(ends, default=result.start_s) - _CLOCK_SLACK_S:
        return "the capture stopped before the run did"
    answers = [r.end_s for r in result.requests if r.status and r.end_s and r.url[:4] == "http"]
    if summary.first_s > min(answers, default=result.end_s) + _CLOCK_SLACK_S:
        return "the run got answers before the capture's first packet, so some went another way"
    return None


def _condition_checks(facts: RunFacts, link: Link | None) -> Iterator[Check]:
    asked = facts.condition
    if link and link.failure:
        yield Check("link", False, link.failure)
    elif link.asked != asked if link else asked.steps or asked.namespace:
        yield Check("link", False, f'the condition "{asked.name}" was not applied')
    elif link and asked.steps and not link.got:
        yield Check("link", False, f'no packet passed through the condition "{asked.name}"')
    elif link:
        if link.unasked_drops:
            yield Check("link", False, f"the emulator fell {link.unasked_drops:,} packets behind")
        if asked.cross:
            detail = f'the cross traffic "{asked.cross}" moved {link.cross_bytes:,} bytes'
            yield Check("cross traffic", link.cross_bytes >= _LEAST_CROSS_BYTES, detail)
        for step, got in zip(asked.steps, link.got, strict=False):
            when = f" from {step.at_s:g} s" if asked.schedule else ""
            for name, passed, detail in _step_checks(step, got):
                yield Check(name + when, passed, detail + when)


def _step_checks(step: Step, got: MeasuredStep) -> Iterator[tuple[str, bool, str]]:
    down, up = got.down, got.up
    for way, rate_bps, passage in (("down", step.down_bps, down), ("up", step.up_bps, up)):
        if not rate_bps:
            continue
        asked = f"{rate_bps / 1e6:g} Mbit/s {way} was asked"
        if passage.rate_bps is None or passage.backlogged_s < _ENOUGH_BACKLOG_S:
            yield (
                f"rate {way}",
                True,
                f"{asked}, and the run did not fill it for long enough to tell",
            )
        else:
            close = abs(passage.rate_bps / rate_bps - 1) <= RATE_TOLERANCE
            yield f"rate {way}", close, f"{asked} and {passage.rate_bps / 1e6:.3f} got"
    if down.delay_ms is not None and up.delay_ms is not None:
        rtt_ms, late_ms = down.delay_ms + up.delay_ms, (down.late_ms or 0) + (up.late_ms or 0)
        allowed_ms = max(DELAY_FLOOR_MS, DELAY_TOLERANCE * step.rtt_ms)
        close = (
            late_ms <= allowed_ms and abs(rtt_ms - step.rtt_ms) <= allowed_ms + 3 * step.jitter_ms
        )
        yield "delay", close, f"a round trip of {step.rtt_ms:g} ms was asked and {rtt_ms:.1f} got"
    if step.loss and (offered := down.offered + up.offered):
        lost, expected = down.lost + up.lost, step.loss * offered
        close = abs(lost - expected) <= _LOSS_SIGMAS * math.sqrt(expected * (1 - step.loss)) + 3
        yield "loss", close, f"{step.loss:.2%} loss was asked and {lost:,} of {offered:,} were lost"
