import json

import gminer


def test_a_run_finds_its_graph_again_if_that_is_a_folder(tmp_path):
    (folder := tmp_path / "SET").mkdir()
    (folder / "SET_A.txt").write_text("1, 2\n2, 3\n4, 5\n")
    (folder / "SET_graph_indicator.txt").write_text("1\n1\n1\n2\n2\n")
    gminer.mine(folder, minsup=2, measure="graphs", out=tmp_path / "out")
    for examples in (tmp_path / "out").glob("examples*"):
        examples.unlink()
    saved = gminer.read_result(tmp_path / "out")
    saved.report()
    assert not saved.notes
    (row := tmp_path / "row.json").write_text(json.dumps(saved.pattern_file(saved[-1].id)))
    assert gminer.support(None, row, measure="graphs").support == 2
