"""Every sentence of a mail, post or page, and the escaping for each medium."""

__all__: list[str] = []
