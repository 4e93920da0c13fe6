import json
import random
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import pytest
from sample_runs import NASTY, page_data, page_drawing

from gminer import InputError, Pattern
from gminer.api.draw import draw
from gminer.report.drawing.svg import Artist
from gminer.text import printable

SVG = "{http://www.w3.org/2000/svg}"
SHAPES = [g for g in nx.graph_atlas_g()[1:209] if nx.is_connected(g)]  # up to 6 vertices


def points(text):
    return [complex(*map(float, xy)) for xy in re.findall(r"(-?[\d.]+),(-?[\d.]+)", text)]


class Picture:
    """A drawing, read back from its markup."""

    def __init__(self, svg):
        root = ElementTree.fromstring(svg)
        x, y, width, height = map(float, root.get("viewBox").split())
        self.frame = complex(x + width / 2, y + height / 2), complex(width, height)
        self.curves = [points(path.get("d")) for path in root.iter(SVG + "path")]
        self.tips = [points(arrow.get("points"))[0] for arrow in root.iter(SVG + "polygon")]
        self.vertices, self.tags, self.lines, self.fills = {}, {}, {}, {}
        for group in root.findall(SVG + "g[@transform]"):
            rectangle = group.find(SVG + "rect")
            size = complex(float(rectangle.get("width")), float(rectangle.get("height")))
            box = points(group.get("transform"))[0], size
            *lines, last = [text.text for text in group.iter(SVG + "text")]
            if group.find(SVG + "g") is None:
                self.vertices[last], self.lines[last] = box, lines
                self.fills[last] = rectangle.get("fill")
            else:
                self.tags[last] = box

    def vertex_at(self, point):
        [name] = [name for name, box in self.vertices.items() if touch(box, (point, 5 + 5j))]
        return name

    def assert_tidy(self):
        boxes = [*self.vertices.values(), *self.tags.values()]
        assert not any(touch(one, other) for one, other in combinations(boxes, 2))
        for centre, size in boxes:
            assert touch(self.frame, (centre - size / 2, 0j))
            assert touch(self.frame, (centre + size / 2, 0j))


def touch(one, other):
    apart, reach = one[0] - other[0], (one[1] + other[1]) / 2
    return abs(apart.real) < reach.real and abs(apart.imag) < reach.imag


def pattern_of(graph, label):
    return Pattern((label,) * len(graph), tuple((a, b, None) for a, b in graph.edges))


def crossings(picture):
    def parts(a, b, c, d):
        return ((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < -1e-9

    ends = [(curve[0], curve[2]) for curve in picture.curves]
    return sum(parts(*p, *q) and parts(*q, *p) for p, q in combinations(ends, 2))


@pytest.mark.parametrize("label", [None, "a rather long label"])
def test_every_small_shape_has_its_edges_and_none_runs_through_another_vertex(label):
    patterns = [pattern_of(graph, label) for graph in SHAPES]
    artist = Artist(patterns, 2)
    assert len(patterns) == 143
    for pattern in patterns:
        picture = Picture("".join(artist.pieces(pattern)))
        picture.assert_tidy()
        for (a, b, _), (start, _, end) in zip(pattern.edges, picture.curves, strict=True):
            along = [(start + (end - start) * step / 20, -8 - 8j) for step in range(21)]
            met = {n for n, box in picture.vertices.items() if any(touch(box, p) for p in along)}
            assert met == {pattern.names[a], pattern.names[b]}


def test_trees_and_cycles_have_no_crossings():
    graphs = [*nx.nonisomorphic_trees(9), *map(nx.cycle_graph, range(3, 13)), nx.star_graph(30)]
    for graph in graphs:
        picture = Picture(draw(pattern_of(graph, "gene")))
        picture.assert_tidy()
        assert crossings(picture) == 0
    assert crossings(Picture(draw(pattern_of(nx.complete_graph(5), None)))) == 5


def molecule(seed):
    """Rings of 3 to 7 that are fused, or joined by chains, and some single atoms on them."""
    rng, graph = random.Random(seed), nx.cycle_graph(6)
    rings = [[*range(6)]]
    while len(graph) < 30:
        free = [(a, b) for a, b in pairwise(rings[-1]) if graph.degree(a) == graph.degree(b) == 2]
        a, b = free[len(free) // 2]
        new = [*range(len(graph), len(graph) + rng.choice([3, 5, 5, 6, 6, 6, 7]))]
        if len(new) > 3 and rng.random() < 0.4:
            rings.append([a, *new[:-2], b])
        else:
            rings.append(new)
            nx.add_path(graph, [a, *range(new[-1] + 1, new[-1] + rng.randint(1, 4)), new[0]])
        nx.add_cycle(graph, rings[-1])
    for vertex in rng.sample([v for v, degree in graph.degree if degree == 2], 2):
        graph.add_edge(vertex, len(graph))
    edges = tuple((a, b, rng.choice("12")) for a, b in graph.edges)
    return Pattern(tuple(rng.choice(["C", "N", "Cl"]) for _ in graph), edges), rings


def test_every_molecule_of_many_shows_its_rings_in_little_room():
    molecules = [molecule(seed) for seed in range(60)]
    artist = Artist([pattern for pattern, _ in molecules], 2)
    for pattern, rings in molecules:
        picture = Picture("".join(artist.pieces(pattern)))
        places = [picture.vertices[name][0] for name in pattern.names]
        assert crossings(picture) == 0
        assert min(abs(a - b) for a, b in combinations(places, 2)) > 30
        assert max(abs(curve[0] - curve[2]) for curve in picture.curves) < 75
        for ring in rings:
            centre = sum(places[v] for v in ring) / len(ring)
            radii = [abs(places[v] - centre) for v in ring]
            assert max(radii) < 1.3 * min(radii)
            assert sum(abs(place - centre) <= max(radii) for place in places) == len(ring)


@pytest.mark.parametrize("cage", [nx.cubical_graph(), nx.petersen_graph(), nx.dodecahedral_graph()])
def test_cages_keep_their_vertices_apart_and_their_edges_short(cage):
    picture = Picture(draw(pattern_of(cage, "C")))
    picture.assert_tidy()
    assert max(abs(curve[0] - curve[2]) for curve in picture.curves) < 200


def test_parallel_edges_and_mutual_arcs_are_apart_and_point_the_right_way():
    picture = Picture(draw("a:x -[one]-> b:y -[two]-> a -[three]-> b -[four]-> c:x -[five]-> a"))
    picture.assert_tidy()
    arcs = zip(picture.curves, picture.tips, picture.tags, strict=True)
    assert {(picture.vertex_at(c[0]), picture.vertex_at(tip), tag) for c, tip, tag in arcs} == {
        *(("a", "b", "one"), ("b", "a", "two"), ("a", "b", "three")),
        *(("b", "c", "four"), ("c", "a", "five")),
    }
    assert picture.lines == {"a": ["x"], "b": ["y"], "c": ["x"]}
    assert picture.fills["a"] == picture.fills["c"] != picture.fills["b"]
    there, back = Picture(draw("a <-> b")).tips
    assert abs((there - back).imag) > 4


def test_a_list_of_edges_has_arrows_only_if_something_says_so():
    edges = {"edges": [["a", "b"]]}
    assert not Picture(draw(edges)).tips
    assert Picture(draw(edges, directed=True)).tips
    assert Picture(draw(edges | {"directed": True})).tips


@pytest.mark.parametrize("text", [*NASTY, "\x00\ufffe"])
def test_labels_and_names_stay_text(text):
    svg = draw({"vertices": {text: text, "b": ""}, "edges": [[text, "b", text]]})
    root, picture = ElementTree.fromstring(svg), Picture(svg)
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags == {"svg", "title", "path", "g", "rect", "text"}
    assert "".join(picture.lines[printable(text)]).replace(" ", "") == printable(text).replace(
        " ", ""
    )
    assert picture.lines["b"] == ['""']


@pytest.mark.parametrize("mark", [" ", "_", ""])
@pytest.mark.parametrize("before", [0, 2, 4, 8])
def test_a_label_that_is_cut_keeps_the_part_that_tells_it_apart(mark, before):
    words = "kinase", "ligase", "lyase"
    labels = tuple(mark.join(["long"] * before + [word] + ["tail"] * 12) for word in words)
    pattern = Pattern(labels, ((0, 1, None), (1, 2, None)))
    lines = Picture("".join(Artist([pattern], 2).pieces(pattern))).lines
    for name, word in zip("abc", words, strict=True):
        assert len(lines[name]) == 2
        assert word in "".join(lines[name])


def test_labels_that_look_alike_get_a_number():
    lines = Picture(draw(Pattern(("a b", "a  b"), ((0, 1, None),)))).lines
    assert lines == {"a": ["a b (2)"], "b": ["a b (1)"]}


def test_the_page_and_draw_give_the_same_drawing(sample):
    data = page_data(sample.out)
    for row, drawing in zip(sample.rows, data["columns"]["drawing"], strict=True):
        on_page = Picture(page_drawing(data, drawing))
        alone = Picture(draw(row))
        assert (on_page.vertices, on_page.tags) == (alone.vertices, alone.tags)
        assert (on_page.curves, on_page.lines) == (alone.curves, alone.lines)


def test_the_command_repeats_the_drawing_in_another_process(gminer_command, tmp_path):
    graph = nx.convert_node_labels_to_integers(nx.hexagonal_lattice_graph(2, 2))
    nx.add_path(graph, [0, 20, 21, 9])  # a bridge over the rings, which takes springs
    pattern = {"edges": [list(edge) for edge in graph.edges]}
    assert gminer_command("draw", "-", "--out", "p.svg", input=json.dumps(pattern)).returncode == 0
    assert (tmp_path / "p.svg").read_text() == draw(pattern)


def test_bad_input_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"End the name in \.svg"):
        draw("a -- b", tmp_path / "p.png")
    with pytest.raises(InputError, match="There are 2 patterns"):
        draw('{"edges": [["a", "b"]]} {"edges": [["a", "c"]]}', tmp_path / "p.svg")
    with pytest.raises(InputError, match="not connected"):
        draw("a -- b, c -- d", tmp_path / "p.svg")
    assert not list(tmp_path.iterdir())
