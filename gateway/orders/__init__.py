"""One request from one person, on any channel: the transaction, the runner, and held orders."""
