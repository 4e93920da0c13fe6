"""Times as people write them, windows, and what is refused."""

import math
from datetime import UTC, datetime, timedelta

import networkx
import pyarrow as pa
import pytest

import gminer
from gminer.cli import exit_status
from gminer.errors import InputError
from gminer.report.loading import load_summary

CHAIN = "a -> b -> c"


@pytest.fixture
def chain(tmp_path):
    """Write the events u -> v -> w at two times, and return the file."""

    def write(first, second, delimiter=","):
        lines = [("from", "to", "when"), ("u", "v", first), ("v", "w", second)]
        path = tmp_path / "events.csv"
        path.write_text("".join(delimiter.join(line) + "\n" for line in lines))
        return path

    return write


def images(source, within, pattern=CHAIN, **options):
    options = {"time": "when", "directed": True, **options}
    return gminer.support(source, pattern, within=within, **options).images


@pytest.mark.parametrize(
    ("first", "second", "just_enough", "too_short"),
    [
        ("100", "190", "90s", "89"),
        ("-5", "3595", "1h", "59m59s"),
        ("0.1", "0.4", "0.3", "0.2999"),
        ("-0.25", "1", "1250ms", "1.24"),
        ("1e-3", "4e-3", "3e-3", "0.0029"),
        ("1700000000.000000001", "1700000000.000000003", "2e-9", "1e-9"),
        ("1700000000000000001", "1700000000000000003", "2", "1.9"),
        ("100000000000000000", "1700000000000000000", "1.6e18", "1.5e18"),
        ("1e-20", "4e-20", "3e-20", "2e-20"),
        ("2024-02-28", "2024-03-01", "2d", "47h"),
        ("2024-01-01 23:59:59.5", "2024-01-02T00:00:00.25", "0.75s", "749ms"),
        ("2024-03-31T01:30:00+01:00", "2024-03-31T03:30:00+02:00", "1h", "59m"),
        ("31.12.2023 10:00", "07.01.2024 10:00", "1w", "6d23h"),
    ],
)
def test_the_window_ends_exactly(chain, first, second, just_enough, too_short):
    path = chain(first, second)
    assert (images(path, just_enough), images(path, too_short)) == (1, 0)
    assert images(chain(second, first), just_enough) == images(chain(first, first), "9d") == 0


def test_other_ways_to_give_times(chain):
    assert images(chain("1.000,5", "1.002,0", ";"), 1.5) == 1
    packed = chain("20240131", "20240201")
    assert images(packed, "1d", date_order="ymd") == 1
    assert "look like dates" in gminer.read_graph(packed, time="when", within="1d").notes[-1]
    fine = gminer.read_graph(chain("1700000000000", "1700000000001"), time="when", within="1h")
    assert "milliseconds. If so, give --within 3600000" in fine.notes[-1]
    days = gminer.read_graph(chain("45304.25", "45304.75"), time="when", within="12h")
    assert "spreadsheet's days. If so, give --within 0.5" in days.notes[-1]
    when = [datetime(2024, 1, 1, hour, tzinfo=UTC) for hour in (1, 3)]
    table = pa.table({"when": when, "p": ["u", "v"], "q": ["v", "w"]})
    assert (images(table, timedelta(hours=2)), images(table, "1h")) == (1, 0)
    multigraph = networkx.MultiDiGraph([(1, 2, {"when": 1}), (1, 2, {"when": 2})])
    assert images(multigraph, 1, "a -> b, a -> b") == 1


@pytest.mark.parametrize(
    ("first", "second", "within", "message"),
    [
        ("1", "", "5", "line 3: '' in 'when' is no time"),
        ("2024-01-01", "NA", "5d", "line 3: 'NA' in 'when' is no time"),
        ("1.5", "inf", "5", "line 3: 'inf' in 'when' is no time"),
        ("1", "noon", "5", "line 3: 'noon' in 'when' is not a number"),
        ("2024-01-01 10:00Z", "2024-01-01 11:00", "1h", "line 3: .* has no time zone"),
        ("2024-01-01", "2024-01-02", "7", "--within 7 needs a unit"),
        ("2024-01-01 10:00", "2024-01-01 10:40", None, "needs a window. Try --within 1h,"),
        ("10", "47", None, "needs a window. Try --within 50,"),
        ("1", "2", "0", "--within can't be '0'"),
        ("1", "2", "soon", "--within can't be 'soon'"),
    ],
)
def test_bad_times_and_windows(chain, first, second, within, message):
    with pytest.raises(InputError, match=message):
        images(chain(first, second), within)


def test_rows_count_what_was_left_out_and_columns_are_carried(tmp_path):
    (path := tmp_path / "paid.csv").write_text(
        "# a remark\nfrom,to,when,amount,ref\n"
        "v,w,2024-01-01 10:30,70.5,007\nu,u,2024-01-01,99,1\n"
        "u,v,,1,2\nu,v,2024-01-01 10:00,80,008\n"
    )
    options = {"time": "when", "within": "1h", "directed": True, "where": "amount>50"}
    row = gminer.support(path, CHAIN, carry=["amount", "ref"], **options)
    assert row.occurrences().to_pylist() == [
        {"a": "u", "b": "v", "c": "w", "weight": 1}
        | {"time_1": "2024-01-01 10:00", "time_2": "2024-01-01 10:30", "row_1": 4, "row_2": 1}
        | {"amount_1": 80, "amount_2": 70.5, "ref_1": "008", "ref_2": "007"}
    ]
    patterns = 'a -[">=75"]-> b -["<75"]-> c', 'a -["<75"]-> b -> c'
    assert [gminer.support(path, p, bin="amount:75", **options).images for p in patterns] == [1, 0]


def test_events_of_two_sides_and_of_many_graphs():
    columns = {"user": [1, 2, 1, 2], "item": [1, 1, 1, 1], "t": [1, 2, 4, 3], "day": [*"xxyy"]}
    options = {"time": "t", "within": 9, "source": "user", "target": "item"}
    row = gminer.support(pa.table(columns), "a -- b:item -- c", bipartite=True, **options)
    assert row.images == 4
    table = pa.table(columns | {"item": [7] * 4})
    row = gminer.support(table, "a -- b -- c", graph_column="day", measure="graphs", **options)
    assert (row.support, row.images) == (2, 2)
    assert sorted(row.occurrences()["row_1"].to_pylist()) == [1, 4]


def test_repeated_rows_are_events_and_the_summary_says_so(tmp_path):
    (path := tmp_path / "log.txt").write_text("".join(f"1 2 {10**9 + t}\n" for t in [0, *range(9)]))
    assert any("give --time 3" in line for line in load_summary(gminer.read_graph(path)))
    graph = gminer.read_graph(path, time=3, within=100)
    assert "These edges have 10 events." in load_summary(graph)[2]
    assert gminer.support(graph, "a -- b -- a").images == math.comb(10, 2) - 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("support a->b --graph FILE TIMED --induced", "--induced has no meaning with --time"),
        ("mine FILE TIMED --minsup 1 --overlap edge", "Leave out --overlap"),
        ("features a->b --graph FILE TIMED --induced", "--induced has no meaning with --time"),
        ("support a<->b --graph FILE TIMED", "these have none"),
        ("convert FILE TIMED --out FILE.parquet", "the times would be lost"),
        ("mine FILE --minsup 1 --time when", "--time needs a window"),
        ("motifs FILE --time when", "--time needs a window"),
        ("features a--b --graph FILE --time when", "--time needs a window"),
        ("mine FILE --minsup 1 --within 5", "--within is about events"),
        ("mine FILE --minsup 1 --carry when", "--carry is about events"),
        ("motifs FILE --edges 3", "--edges counts events"),
        ("support a--b --graph FILE --significance 9 --null times", "Add --time"),
        ("info FILE --time to --source from --target to", "a column of the edges' ends"),
    ],
)
def test_what_has_no_meaning_is_refused(chain, capsys, command, message):
    command = command.replace("TIMED", "--directed --time when --within 5")
    words = [word.replace("FILE", str(chain("1", "2"))) for word in command.split()]
    assert exit_status(words) == 2 and message in capsys.readouterr().err


def test_an_order_is_neither_dropped_nor_made_up(chain):
    path = chain("1", "2")
    row = gminer.support(path, CHAIN, time="when", within=5, directed=True)
    for pattern in row, row.to_dict():
        with pytest.raises(InputError, match="the graph has no times"):
            gminer.support(path, pattern, directed=True)
    with pytest.raises(InputError, match="these have none"):
        images(path, 5, networkx.DiGraph([(1, 2), (2, 3)]))
    with pytest.raises(InputError, match="differ in order"):
        images(path, 5, row.to_dict() | {"edges": row.edges[::-1]})
