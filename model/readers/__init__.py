"""The built-in readers. `model.registry` has their names."""
