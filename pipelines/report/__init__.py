"""The HTML reports: their figures, their tables and the pages that hold them."""
