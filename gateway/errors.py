"""The error that the console shows as it is."""


class UserError(Exception):
    """Something that the person at the console can mend. The message names the cause and the fix; the status is 1."""


class NotARehearsal(UserError):
    """The clock may not be set in this home. Trying again later would not help."""
