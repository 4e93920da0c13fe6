# Table 3.3 of the thesis, right.
# Get the graph first: gminer datasets get dblp-0507
graph: ../data/dblp-0507/graph.lg
minsup: 1%
max_vertices: 5
out: ../results/experiments/dblp-0507
