//! petgraph, both ways: a graph as a problem, and a problem as a graph.
