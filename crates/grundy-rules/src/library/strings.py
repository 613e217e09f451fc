"""The methods of strings that few rules use."""

from typing import Any


def str_maketrans(old: Any, new: Any = None, gone: str = "", /) -> Any:
    if new is None:
        if not isinstance(old, dict) or not all(isinstance(key, (str, int)) for key in old):
            raise TypeError("one argument must be a dict, whose keys are characters or integers")
        if any(isinstance(key, str) and len(key) != 1 for key in old):
            raise ValueError("a key must be one character")
        return {ord(key) if isinstance(key, str) else key: value for key, value in old.items()}
    if not all(isinstance(text, str) for text in (old, new, gone)):
        raise TypeError("expected strings")
    if len(old) != len(new):
        raise ValueError("the first two strings differ in length")
    table: Any = {ord(a): ord(b) for a, b in zip(old, new)}
    for letter in gone:
        table[ord(letter)] = None
    return table


def _translated(letter: str, table: Any) -> str:
    if ord(letter) not in table:
        return letter
    new = table[ord(letter)]
    return "" if new is None else new if isinstance(new, str) else chr(new)


def str_translate(text: str, table: Any, /) -> str:
    if type(table) is not dict:
        raise TypeError("the table must be a dict, as `str.maketrans` gives")
    return "".join(_translated(letter, table) for letter in text)


def str_expandtabs(text: str, /, tabsize: int = 8) -> str:
    pieces, column = [], 0
    for letter in text:
        piece = letter if letter != "\t" else " " * (tabsize - column % tabsize) if tabsize > 0 else ""
        column = 0 if letter in "\r\n" else column + len(piece)
        pieces.append(piece)
    return "".join(pieces)
