"""What a thread is called among a home's channels."""


def thread_channel(channel: str, thread: str) -> str:
    """No identity's channel has a space in it."""
    return f"{channel} thread {thread}"
