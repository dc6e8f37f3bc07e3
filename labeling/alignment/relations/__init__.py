"""What an answer to a question says of its unit: the question may be the same, stronger or weaker."""
