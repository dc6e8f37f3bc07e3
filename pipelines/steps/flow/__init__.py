"""FlowDelta, from a data set's files to its figures."""
