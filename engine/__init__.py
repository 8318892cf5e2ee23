"""The rules. No I/O, clock or randomness of its own."""

__all__: list[str] = []
