"""Finds, trains, stores and runs networks."""
