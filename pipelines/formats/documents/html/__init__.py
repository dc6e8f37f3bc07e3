"""Web pages: their content as a reader sees it, without the frame around it."""
