"""The pointer network that finds EDUs: the network, its training, and its use."""
