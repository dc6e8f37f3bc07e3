"""Rule texts to units."""
