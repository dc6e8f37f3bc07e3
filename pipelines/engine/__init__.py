"""What every step stands on: the store, the stage and command base classes, options, Beam and Dask."""
