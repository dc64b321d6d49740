//! Kerf's multilevel hypergraph partitioner.
