# Table 3.5 of the thesis, right. Its level L holds the cyclic patterns of L - 1 edges.
# Get the graph first: gminer datasets get barabasi-5
graph: ../data/barabasi-5/graph.lg
minsup: 0.1%
shape: cyclic
max_edges: 5
out: ../results/experiments/barabasi-5
