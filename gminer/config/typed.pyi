# Written by tests/test_keywords.py, from the settings.
# ruff: noqa: E501
# fmt: off
from typing import Any, Literal, TypedDict

class GraphKeywords(TypedDict, total=False):
    bin: Any
    bipartite: bool | None
    carry: Any
    comments: str | float | None
    date_order: Literal["dmy", "mdy", "ymd"] | str | None
    decimal: Literal["point", "comma"] | str | None
    delimiter: str | float | None
    directed: bool | None
    edge_label: str | float | None
    encoding: str | float | None
    format: str | float | None
    graph_column: str | float | None
    header: bool | None
    id_column: str | float | None
    keep_isolated: bool | None
    label_separator: str | float | None
    labels_sheet: str | float | None
    names: Any
    sheet: str | float | None
    source: str | float | None
    target: str | float | None
    time: str | float | None
    vertex_label: str | float | None
    where: str | float | None
    within: str | float | None

class MineKeywords(GraphKeywords, total=False):
    closed: bool | None
    count: bool | None
    exclude_label: Any
    include_label: Any
    induced: bool | None
    jobs: int | None
    json: bool | None
    labels: Any
    max_edges: int | None
    max_label_repeats: int | None
    max_vertices: str | float | None
    maximal: bool | None
    measure: Literal["nu", "mni", "mis", "msc", "mcp", "theta", "schrijver", "harmful", "graphs", "all"] | str | None
    min_vertices: int | None
    minsup: str | float | None
    null: Literal["kinds", "degrees", "vertex-labels", "edge-labels", "times"] | str | None
    out: Any
    overlap: Any
    overwrite: bool | None
    precision: Literal["decide", "auto", "exact", "capped"] | str | None
    scheduler: str | float | None
    seed: int | None
    shape: Literal["any", "tree", "path", "cyclic"] | str | None
    significance: int | None
    tau: int | None
    time_limit: str | float | None
    top: int | None

class MotifKeywords(GraphKeywords, total=False):
    edges: int | None
    induced: bool | None
    jobs: int | None
    json: bool | None
    labels: Any
    measure: Literal["nu", "mni", "mis", "msc", "mcp", "theta", "schrijver", "harmful", "graphs", "all"] | str | None
    null: Literal["kinds", "degrees", "vertex-labels", "edge-labels", "times"] | str | None
    out: Any
    overlap: Any
    overwrite: bool | None
    precision: Literal["decide", "auto", "exact", "capped"] | str | None
    scheduler: str | float | None
    seed: int | None
    significance: int | None
    size: int | None
    tau: int | None
    time_limit: str | float | None

class SupportKeywords(GraphKeywords, total=False):
    count: bool | None
    induced: bool | None
    jobs: int | None
    json: bool | None
    labels: Any
    max_occurrences: int | None
    null: Literal["kinds", "degrees", "vertex-labels", "edge-labels", "times"] | str | None
    occurrences: Any
    overlap: Any
    precision: Literal["decide", "auto", "exact", "capped"] | str | None
    seed: int | None
    significance: int | None
    tau: int | None
    time_limit: str | float | None

class FeatureKeywords(GraphKeywords, total=False):
    classes: Any
    induced: bool | None
    jobs: int | None
    json: bool | None
    labels: Any
    out: Any
    per: Literal["vertex", "graph"] | str | None
    time_limit: str | float | None

class CompareKeywords(TypedDict, total=False):
    graph_a: Any
    graph_b: Any
    induced: bool | None
    jobs: int | None
    json: bool | None
    labels_a: Any
    labels_b: Any
    measure: Literal["nu", "mni", "mis", "msc", "mcp", "theta", "schrijver", "harmful", "graphs", "all"] | str | None
    out: Any
    overlap: Any
    precision: Literal["auto", "exact"] | str | None
    time_limit: str | float | None

class WeightKeywords(TypedDict, total=False):
    comments: str | float | None
    delimiter: str | float | None
    encoding: str | float | None
    gap: float | None
    header: bool | None
    list_separator: str | float | None
    scheme: Literal["fmn", "minvar", "ind", "eqw", "all"] | str | None
    shared_objects: bool | None
    sheet: str | float | None

class EstimateKeywords(WeightKeywords, total=False):
    by: str | float | None
    confidence: float | None
    decimal: Literal["point", "comma"] | str | None
    drop_missing: bool | None
    range: Any
    variance: float | None
