"""The ways by which mail comes in and goes out. They know no game and no database."""
