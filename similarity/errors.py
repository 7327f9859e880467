"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message tells an analyst what is wrong, where, and what to do.

    It may quote the user's text, so show it as plain text, never as markup.
    """
