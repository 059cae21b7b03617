"""The two ways in which bbi stops, and how it speaks of a spot in a file."""


def located(message: str, file: object = "", line: int = 0) -> str:
    """`file:line: message`, with as much of the spot as is known."""
    if not file:
        return message
    return f"{file}:{line}: {message}" if line else f"{file}: {message}"


class InputError(Exception):
    """Bad usage or input. The message says what is wrong and how to mend it."""

    def __init__(self, message: str, file: object = "", line: int = 0) -> None:
        super().__init__(located(message, file, line))


class SafetyError(Exception):
    """bbi could not show that its own output is harmless, so it wrote nothing."""
