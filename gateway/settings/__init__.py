"""The settings file of a home: its shape, how it is read, and the starter that `init` writes."""
