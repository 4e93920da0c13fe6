"""The one parser of each, through --where and --bin."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from graph_views import edges_of, labels_of, read, refusal, save

from gminer.tables.dates import read_dates
from gminer.tables.model import option_table


def table(cells):
    return "source;target;x\n" + "".join(f"{i};hub;{cell}\n" for i, cell in enumerate(cells))


def passing(folder, cells, test, **options):
    graph = read(folder, table(cells), where=test, **options)
    return sorted(int(row) for row, _, _ in edges_of(graph))


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M",
        "%m/%d/%y %I:%M %p",
        "%d-%b-%y",
        "%A, %B %d, %Y",
        "%d %b %Y %H:%M:%S +0000",
        "%Y%m%d",
    ],
)
def test_dates_agree_with_the_standard_library(spelling):
    rng = random.Random(spelling)
    times = [datetime(1975, 1, 1) + timedelta(seconds=rng.uniform(0, 2e9)) for _ in range(200)]
    cells = [time.strftime(spelling) for time in times]
    expected = [
        (datetime.strptime(cell, spelling).replace(tzinfo=UTC) - datetime.fromtimestamp(0, UTC))
        // timedelta(microseconds=1)
        for cell in cells
    ]
    assert read_dates(option_table("x", cells), 0, None).values.tolist() == expected


TIMES = ["2024-01-30 23:59:59", "2024-01-31 00:00:00", "2024-01-31 23:59:59", "2024-02-01", ""]


@pytest.mark.parametrize(
    ("cells", "test", "rows"),
    [
        (TIMES, "x=2024-01-31", [1, 2]),
        (TIMES, "x!=2024-01-31", [0, 3, 4]),
        (TIMES, "x<=2024-01-31", [0, 1, 2]),
        (TIMES, "x>31.01.2024", [3]),
        (TIMES, "x>=2024-02-01 10:00", [3]),
        (["04.03.2021", "15.04.2021", "20.05.2021"], "x<2021-05-01", [0, 1]),
        (["2021-03-04T23:30-05:00", "2021-03-05T01:00+02:00"], "x<2021-03-05T00:00Z", [1]),
        (["1289241911.7", "881250949", "NA"], "x<2000-01-01", [1]),
        (["1.300,25", "12,50", "7,00"], "x>10", [0, 1]),
        (["$1,300.25", "($12.50)", "$7.00"], "x>0", [0, 2]),
        (["1 300,25 €", "−12,5 €"], "x>1000", [0]),
        (["9007199254740993", "9007199254740992"], "x>9007199254740992", [0]),
        (["TRUE", "false", "other"], "x=1", [0]),
        (["inf", "-inf", "3"], "x>3", [0]),
    ],
)
def test_unambiguous_spellings_just_work(tmp_path, cells, test, rows):
    assert passing(tmp_path, cells, test) == rows


@pytest.mark.parametrize(
    ("cells", "test", "option", "readings"),
    [
        (["01/02/2024", "02/01/2024"], "x<2024-01-15", "date_order", {"mdy": [0], "dmy": [1]}),
        (["1.200", "50"], "x>10", "decimal", {"point": [1], "comma": [0, 1]}),
    ],
)
def test_an_option_settles_the_ambiguous(tmp_path, cells, test, option, readings):
    message = refusal(tmp_path, table(cells), where=test)
    assert "line 2" in message
    for choice, rows in readings.items():
        assert f"--{option.replace('_', '-')} {choice}" in message
        assert passing(tmp_path, cells, test, **{option: choice}) == rows


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["2021-01-01", "2021-02-30"], "is no day"),
        (["13/01/2021", "01/13/2021"], "is no day"),
        (["2021-01-01", "2021-01-01 25:00"], "not a time of day"),
        (["2021-01-01 10:00Z", "2021-01-01 10:00"], "no time zone"),
        (["2021-01-01", "soon"], "is not a date"),
    ],
)
def test_a_bad_date_stops_at_its_line(tmp_path, cells, cause):
    message = refusal(tmp_path, table(cells), where="x<2022-01-01")
    assert "line 3" in message
    assert cause in message


@pytest.mark.parametrize(
    ("cells", "rule", "labels"),
    [
        (
            ["99", "100", "999,5", "1.000,0", "NA"],
            "100,1000",
            ["<100", "100..1000", "100..1000", ">=1000", ""],
        ),
        ("12345678", "q4", ["<3", "<3", "3..5", "3..5", "5..7", "5..7", ">=7", ">=7"]),
        ("00000007", "q4", ["<7"] * 7 + [">=7"]),
        ("07777777", "q4", ["<7"] + [">=7"] * 7),
        (["2020-12-31 23:00", "2021-01-01"], "2021-01-01", ["<2021-01-01", ">=2021-01-01"]),
    ],
)
def test_bins_become_the_labels(tmp_path, cells, rule, labels):
    graph = read(tmp_path, table(cells), bin=f"x:{rule}")
    assert [label for _, _, label in sorted(edges_of(graph))] == labels


def test_vertices_and_edges_are_binned_after_the_test(tmp_path):
    ages = save(tmp_path, "n.csv", "id,name,age\n" + "".join(f"{i},n,{i}\n" for i in range(100)))
    graph = read(tmp_path, table(range(100)), labels=ages, bin=["x:q2", "age:q2"], where="x<10")
    assert graph.edge_labels == ("<5", ">=5")
    assert Counter(labels_of(graph).values()) == {"<5": 5, ">=5": 5, "": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bin": "x"}, "a column and its ranges"),
        ({"bin": "x:q1"}, "give q2 to"),
        ({"bin": "x:5,3"}, "rising"),
        ({"bin": "x:5,y"}, "'y' is not a number"),
        ({"bin": "y:q2"}, "'y' is no column"),
        ({"bin": "x:q2", "edge_label": "none"}, "another one gives the labels"),
    ],
)
def test_bad_bins_are_refused(tmp_path, options, cause):
    assert cause in refusal(tmp_path, table("123"), **options)
