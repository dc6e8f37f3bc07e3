"""`clausewise serve`: a reader over HTTP or MCP, and the page on which a rulebook is checked."""
