"""Army lists, from a builder's file, a text export, a spreadsheet or a player's own typing."""
