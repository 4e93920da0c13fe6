# Table 3.3 of the thesis, left.
# Get the graph first: gminer datasets get dblp-0305
graph: ../data/dblp-0305/graph.lg
minsup: 1%
max_vertices: 6
out: ../results/experiments/dblp-0305
precision: decide  # the same patterns, without tightening their supports
