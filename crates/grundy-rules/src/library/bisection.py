"""The module `bisect`."""

from typing import Any


def _bisect(a: Any, x: Any, lo: int, hi: Any, key: Any, is_right: bool) -> int:
    if lo < 0:
        raise ValueError("`lo` cannot be negative")
    end: int = len(a) if hi is None else hi
    while lo < end:
        middle = (lo + end) // 2
        item = a[middle] if key is None else key(a[middle])
        if not x < item if is_right else item < x:
            lo = middle + 1
        else:
            end = middle
    return lo


def bisect_bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, False)


def bisect_bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, True)


def bisect_insort_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, False), x)


def bisect_insort_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, True), x)


bisect_bisect = bisect_bisect_right
bisect_insort = bisect_insort_right
