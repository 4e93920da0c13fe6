# Table 3.2 of the thesis, right.
# Get the graph first: gminer datasets get facebook-mhrw
graph: ../data/facebook-mhrw/graph.lg
minsup: 0.2%
max_vertices: 11
out: ../results/experiments/facebook-mhrw
