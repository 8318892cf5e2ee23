"""Each reader looks through a message's clauses for one family of orders."""
