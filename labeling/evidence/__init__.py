"""Whether a person's words make a condition true or false, or leave it open."""
