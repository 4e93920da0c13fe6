"""The chart of a motif run's significance profile: its z-scores, scaled to a length of 1.

So scaled, the profiles of graphs of any size can be compared.
"""

import math
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from gminer.patterns.names import TRIADS
from gminer.report.digits import figure, z_score
from gminer.report.drawing.svg import Artist
from gminer.results import Row

MOST_BARS, MOST_LABELLED_BARS = 14, 8
LINES_UNDER_A_BAR = 1


def profile(rows: Sequence[Row], table: pa.Table) -> dict[str, Any] | None:
    """What `profile.html.jinja` shows of a tested census. `rows` are its table's first."""
    if not rows or rows[0].significance is None:
        return None
    scores = {row.id: z_score(row, "count_") or 0 for row in rows}
    length = math.hypot(*table["count_z_score"].drop_null().to_pylist()) or 1
    artist = Artist([row.pattern for row in rows], LINES_UNDER_A_BAR)  # the gallery's colours
    has_labels = bool(artist.vertex_captions) or any(len(e) > 2 for row in rows for e in row.edges)
    shown, triads = list(rows[: MOST_LABELLED_BARS if has_labels else MOST_BARS]), list(TRIADS)
    names = [row.name for row in rows]
    is_of_triads = len({*names} & {*triads}) == len(names)
    shown.sort(key=lambda row: triads.index(row.name or "") if is_of_triads else -scores[row.id])
    shares = [scores[row.id] / length for row in shown]
    reach = math.ceil(10 * max([abs(x) for x in shares if math.isfinite(x)] + [0.1])) / 10
    return {
        "bars": [
            {
                "id": row.id,
                "name": row.name or "",
                "drawing": "".join(artist.pieces(row.pattern)),
                "way": "below" if share < 0 else "above",
                "percent": round(100 * min(abs(share) / reach, 1), 1),
                "is_unbounded": math.isinf(share),
                "z": figure(scores[row.id]).replace("-", "−"),
            }
            for row, share in zip(shown, shares, strict=True)
        ],
        "reach": reach,
        "total": table.num_rows,
        "has_labels": has_labels,
    }
