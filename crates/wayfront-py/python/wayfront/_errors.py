"""The exceptions."""


class InputError(ValueError):
    """Input that cannot be used. If the fault is in a text, `line` and `column` say where, counted from 1."""

    __module__ = "wayfront"

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class NoRouteError(Exception):
    """A route was asked of a result that proves there is none. The message is the proof."""

    __module__ = "wayfront"


class UndecidedError(Exception):
    """An answer was asked of a search that stopped at a limit. The message names the limit."""

    __module__ = "wayfront"
