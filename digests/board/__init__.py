"""The public board, as the text of static pages."""
