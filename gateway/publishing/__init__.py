"""Digests, maps and the public board: drawn and worded outside any write lock."""
