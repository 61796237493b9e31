"""Text from outside, made safe to show and to store. It imports no framework."""

from portal.core.errors import Refusal

MAX_SEARCH = 300  # characters; each word is a condition on each column

# Control characters in a name must not reach the terminal as commands.
_VISIBLE_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


def not_text(error: UnicodeDecodeError) -> Refusal:
    """Give the refusal of a whole file that could not be decoded."""
    line = error.object.count(b"\n", 0, error.start) + 1
    return Refusal(f"line {line}: not {error.encoding.upper()} text; save it as UTF-8")


def check_search(term: str) -> None:
    if len(term) > MAX_SEARCH:
        raise Refusal(f"Search for at most {MAX_SEARCH} characters.")


def printable(text: str) -> str:
    """One line, with each control character spelt out."""
    return text.translate(_VISIBLE_CONTROLS)


def storable(text: object) -> str:
    """One line that any database can hold, even of a file's name, which may have any bytes."""
    return printable(str(text).encode(errors="backslashreplace").decode())


def counted(number: int, noun: str) -> str:
    """Such as "1 job" or "1,200 jobs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_sentence(text: str) -> str:
    """End a text with a full stop, so that another can follow it."""
    return text if text.endswith((".", "?", "!")) else f"{text}."
