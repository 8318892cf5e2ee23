"""Text to meaning: mail to typed lines, lines to actions, army lists to rosters, campaign files to setups."""

__all__: list[str] = []
