"""Maps, charts and icons, drawn from plain descriptions that know nothing of the rules."""
