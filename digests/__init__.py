"""State to something to look at: standings, maps, charts, forum posts and the public board."""

__all__: list[str] = []
