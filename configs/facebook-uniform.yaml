# Table 3.2 of the thesis, left.
# Get the graph first: gminer datasets get facebook-uniform
graph: ../data/facebook-uniform/graph.lg
minsup: 0.2%
max_vertices: 12
out: ../results/experiments/facebook-uniform
