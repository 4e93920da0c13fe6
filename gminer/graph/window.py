"""The window within which a pattern's events lie, and a first guess at one."""

import math
from dataclasses import replace

import numpy as np

from gminer.config.durations import has_unit, seconds_of
from gminer.errors import InputError
from gminer.graph.model import Events, Graph

USUAL_WINDOWS = ("1s", "10s", "1m", "10m", "1h", "6h", "1d", "7d", "30d", "90d", "365d")
UNIX_SECONDS = 3e8, 3e9  # from 1979 to 2065
FINER_UNITS = {"milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}


def with_window(graph: Graph, within: str | None) -> Graph:
    events = graph.events
    if within is None:
        return graph
    if events is None:
        raise InputError("--within is about events. Add --time COLUMN, or leave it out.")
    length = seconds_of(within)
    assert length
    if events.are_dates and not has_unit(within):
        raise InputError(
            f"--within {within} needs a unit, as the times are dates: {within}s, {within}h or "
            f"{within}d."
        )
    notes = [note for note in graph.notes if not note.startswith("Warning: --within")]
    if has_unit(within) and not events.are_dates and (doubt := _doubt(events, within)):
        notes.append(f"Warning: --within {within} takes the times for seconds, but {doubt}.")
    ticks = min(math.floor(length * events.unit), int(events.times[-1]))
    return replace(graph, events=replace(events, within=ticks, window=within), notes=tuple(notes))


def require_window(graph: Graph) -> None:
    if graph.events is not None and not graph.events.window:
        raise InputError(f"--time needs a window. {suggestion(graph)}")


def suggestion(graph: Graph) -> str:
    """Name a round window that holds the median wait from a vertex's event to its next."""
    events = graph.events
    assert events is not None
    ends = np.column_stack((graph.sources[events.edges], graph.targets[events.edges])).ravel()
    order = np.argsort(ends, stable=True)
    waits = np.diff(events.times[order // 2])[np.diff(ends[order]) == 0]
    waits = waits[waits > 0]
    wait = float(np.median(waits)) if len(waits) else float(events.times[-1] or events.unit)
    wait /= events.unit
    if events.are_dates or UNIX_SECONDS[0] <= events.first < UNIX_SECONDS[1]:
        longer = (usual for usual in USUAL_WINDOWS if (seconds_of(usual) or 0) >= wait)
        window = next(longer, f"{math.ceil(wait / 86_400)}d")
    else:
        power = 10.0 ** math.floor(math.log10(wait))
        window = f"{next(step for step in (1, 2, 5, 10) if step * power >= wait) * power:.15g}"
    reason = ", which is at least the median wait between a vertex's events" * bool(len(waits))
    return f"Try --within {window}{reason}."


def _doubt(events: Events, within: str) -> str:
    """Why these numbers may not be seconds."""
    last = events.first + float(events.times[-1] / events.unit)
    for name, per_second in FINER_UNITS.items():
        if UNIX_SECONDS[0] <= events.first / per_second < UNIX_SECONDS[1]:
            ticks = math.floor((seconds_of(within) or 0) * per_second)
            return f"they look like {name}. If so, give --within {ticks}"
    if events.first >= 19_000_101 and last <= 21_001_231 and events.unit == 1:
        return "they look like dates. If so, add --date-order ymd"
    if events.first >= 25_569 and last <= 55_000 and events.unit > 1:  # from 1970 to 2050
        days = float((seconds_of(within) or 0) / 86_400)
        return f"they look like a spreadsheet's days. If so, give --within {days:.6g}"
    if events.first >= 1900 and last <= 2100:
        return "they look like years. If so, give --within as a number of years"
    return ""
