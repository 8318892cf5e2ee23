"""The error that the console shows as it is."""


class Problem(Exception):
    """Something that the person at the console can mend. The message names the cause and the fix; the status is 1."""
