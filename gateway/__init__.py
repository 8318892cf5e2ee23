"""The outside world: transports, sender proof, storage, the scheduler, settings and the command line."""

__all__: list[str] = []
