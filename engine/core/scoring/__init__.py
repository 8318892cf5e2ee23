"""Victory points, the table, honours and ratings."""
