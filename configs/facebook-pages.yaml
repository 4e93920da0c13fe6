# A public Facebook graph with 4 vertex labels, at the threshold of Table 3.2.
# Get the graph first: gminer datasets get facebook-pages
graph: ../data/facebook-pages/graph.lg
minsup: 0.2%
max_vertices: 4
out: ../results/experiments/facebook-pages
