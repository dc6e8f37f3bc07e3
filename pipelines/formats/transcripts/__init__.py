"""Chat transcripts: from messages to the question, scenario, turns and verdict of a dialogue."""
