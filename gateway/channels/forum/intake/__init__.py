"""From a post or a private message to its orders."""
