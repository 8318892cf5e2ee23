"""How each kind of forum is read and written to. Nothing here knows of campaigns or the database."""
