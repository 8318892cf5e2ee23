"""From messages, news and digests to posts."""
