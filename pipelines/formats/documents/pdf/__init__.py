"""PDF files: from placed characters to headings, paragraphs, lists and tables."""
