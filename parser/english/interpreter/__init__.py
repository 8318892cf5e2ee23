"""Reading replies that are not exact orders. It gives exact orders, and says how sure it is of them."""
