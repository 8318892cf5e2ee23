"""The database: its tables and migrations, and one module of queries for each thing that is kept."""
