"""What the numbers that a person gives say of a condition's limit. It needs no model."""
