"""A node campaign's map, from a spreadsheet."""
