"""What an assistant's message decides about the person's question."""
