"""The page of one run."""

from collections.abc import Sequence

import polars as pl

from netgent.features.labels import call_table, quality_table
from netgent.features.stored import trace_tables
from netgent.reports.pages import page
from netgent.reports.plots import Band, Plot, time_plot
from netgent.states.run import Event, QoeSample
from netgent.traces.catalog import read_log
from netgent.traces.manifest import EVENTS, QOE, Manifest
from netgent.traces.store import Store

_POINTS, _SHORTEST_WINDOW_MS, _HOSTS = 200, 100, 15


def run_page(store: Store, run: Manifest) -> str:
    events, qoe = read_log(store, run, EVENTS, Event), read_log(store, run, QOE, QoeSample)
    states = sorted((e for e in events if e.kind == "state"), key=lambda event: event.start_s)
    bands = [Band(e.start_s - run.start_s, e.end_s - run.start_s, e.state) for e in states]
    plots, hosts = [], []
    if run.capture:
        window_ms = max(round((run.end_s - run.start_s) * 1e3 / _POINTS, -2), _SHORTEST_WINDOW_MS)
        tables = trace_tables(store, run, int(window_ms))
        windows = tables["windows"].with_columns(time_ms="start_ms")
        rates = {way: pl.col(f"{way}_bps") / 1e6 for way in ("down", "up")}
        silence = pl.DataFrame({"time_ms": windows["time_ms"].tail(1) + int(window_ms)})
        windows = pl.concat([windows, silence], how="diagonal").fill_null(0)
        plots.append(_plot(f"Mbit/s in each {window_ms:g} ms", windows, rates, run, bands))
        hosts = _hosts(tables["flows"])
    if qoe:
        quality = quality_table(qoe)
        plots.append(_plot("Picture height", quality, {"pixels": pl.col("height")}, run, bands))
        stalled = pl.when(pl.col("playback") == "stalled").then(0)
        buffer = {"buffered": pl.col("buffer_s"), "stalled": stalled}
        plots.append(_plot("Seconds of media ahead", quality, buffer, run, bands))
    if (call := call_table(qoe)).height:
        timing = {"jitter": pl.col("call_jitter_ms"), "round trip": pl.col("call_rtt_ms")}
        plots.append(_plot("The call's delay in ms", call, timing, run, bands))
        plots.append(_plot("The call's loss", call, {"%": 100 * pl.col("call_loss")}, run, bands))
    visits = [(state, _actions(state, events)) for state in states]
    return page("run", run=run, uri=store.uri(run.key), plots=plots, hosts=hosts, visits=visits)


def _plot(
    title: str, table: pl.DataFrame, series: dict[str, pl.Expr], run: Manifest, bands: list[Band]
) -> Plot:
    since_s = pl.col("time_ms") / 1e3 - run.start_s
    points = {name: table.select(x=since_s, y=value).rows() for name, value in series.items()}
    drawn = {name: line for name, line in points.items() if any(y is not None for _, y in line)}
    return time_plot(title, drawn, bands, run.end_s - run.start_s)


def _hosts(flows: pl.DataFrame) -> list[tuple[str, int, int]]:
    name = pl.coalesce("host", pl.format("{}, port {}", "dst_ip", "dst_port"))
    totals = flows.group_by(name).agg(pl.len(), pl.col("bidirectional_bytes").sum())
    return totals.sort("bidirectional_bytes", "host", descending=True).head(_HOSTS).rows()


def _actions(state: Event, events: Sequence[Event]) -> list[Event]:
    return [
        event
        for event in events
        if event.kind == "action"
        and event.state == state.state
        and state.start_s <= event.start_s <= state.end_s
    ]
