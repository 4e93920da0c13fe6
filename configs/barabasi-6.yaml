# Table 3.6 of the thesis, which ends at the cyclic patterns of 4 edges.
# Get the graph first: gminer datasets get barabasi-6
graph: ../data/barabasi-6/graph.lg
minsup: 0.1%
shape: cyclic
max_edges: 4
precision: decide  # the same patterns, without tightening their supports
out: ../results/experiments/barabasi-6
