"""Errors that a user can act on. Each message says where, what and how to fix it."""


class NetgentError(Exception):
    """Something outside the user's files went wrong, and trying again may help."""


class InputError(NetgentError):
    """A file, argument or setting is wrong, or a tool is missing. No retry can cure it."""
