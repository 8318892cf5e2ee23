"""All that the parser knows of English: the grammar of exact orders, and what people write around them."""
