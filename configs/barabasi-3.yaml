# Table 3.4 of the thesis, right. Its level L holds the cyclic patterns of L - 1 edges.
# Get the graph first: gminer datasets get barabasi-3
graph: ../data/barabasi-3/graph.lg
minsup: 0.1%
shape: cyclic
max_edges: 5
out: ../results/experiments/barabasi-3
