"""Pointing at a place in a formula."""

from symtransfer.language.errors import InputError

_WIDTH = 72


class Misread(Exception):
    """A fault in the characters from `start` to `end` of the text being read."""

    def __init__(self, cause: str, start: int, end: int) -> None:
        super().__init__(cause)
        self.cause, self.start, self.end = cause, start, end

    def within(self, text: str) -> InputError:
        """The cause, then one line of the text with the place marked under it."""
        first = max(0, min(self.start - _WIDTH // 2, len(text) - _WIDTH))
        before = "..." if first else ""
        after = "..." if first + _WIDTH < len(text) else ""
        width = max(1, min(self.end, first + _WIDTH) - self.start)
        line = before + _printable(text[first : first + _WIDTH]) + after
        marker = " " * (len(before) + self.start - first) + "^" * width
        return InputError(f"{self.cause}\n  {line}\n  {marker}")


def excerpt(text: str, width: int = 60) -> str:
    """A user's text, short enough to quote in a message."""
    return _printable(text if len(text) <= width else text[: width - 3] + "...")


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def two_readings(first: str, second: str, start: int, end: int) -> Misread:
    cause = f"this is ambiguous, with two readings: write {excerpt(first)} or {excerpt(second)}"
    return Misread(cause, start, end)
