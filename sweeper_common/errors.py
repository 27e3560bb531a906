"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the file or key, and the remedy."""
