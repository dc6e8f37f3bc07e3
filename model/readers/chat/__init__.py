"""A language model behind the OpenAI chat API, as a reader, a labeling function and a drafter."""
