"""Pictures that people send, made fit to publish."""
