"""The module `operator`."""

from typing import Any


def operator_add(a: Any, b: Any, /) -> Any:
    return a + b


def operator_concat(a: Any, b: Any, /) -> Any:
    return a + b


def operator_sub(a: Any, b: Any, /) -> Any:
    return a - b


def operator_mul(a: Any, b: Any, /) -> Any:
    return a * b


def operator_truediv(a: Any, b: Any, /) -> Any:
    return a / b


def operator_floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def operator_mod(a: Any, b: Any, /) -> Any:
    return a % b


def operator_pow(a: Any, b: Any, /) -> Any:
    return a ** b


def operator_lshift(a: Any, b: Any, /) -> Any:
    return a << b


def operator_rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def operator_and_(a: Any, b: Any, /) -> Any:
    return a & b


def operator_or_(a: Any, b: Any, /) -> Any:
    return a | b


def operator_xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def operator_lt(a: Any, b: Any, /) -> Any:
    return a < b


def operator_le(a: Any, b: Any, /) -> Any:
    return a <= b


def operator_eq(a: Any, b: Any, /) -> Any:
    return a == b


def operator_ne(a: Any, b: Any, /) -> Any:
    return a != b


def operator_ge(a: Any, b: Any, /) -> Any:
    return a >= b


def operator_gt(a: Any, b: Any, /) -> Any:
    return a > b


def operator_is_(a: Any, b: Any, /) -> Any:
    return a is b


def operator_is_not(a: Any, b: Any, /) -> Any:
    return a is not b


def operator_neg(a: Any, /) -> Any:
    return -a


def operator_pos(a: Any, /) -> Any:
    return +a


def operator_invert(a: Any, /) -> Any:
    return ~a


def operator_inv(a: Any, /) -> Any:
    return ~a


def operator_abs(a: Any, /) -> Any:
    return abs(a)


def operator_not_(a: Any, /) -> Any:
    return not a


def operator_truth(a: Any, /) -> Any:
    return bool(a)


def operator_index(a: Any, /) -> Any:
    return (a & -1) + 0


def operator_contains(a: Any, b: Any, /) -> Any:
    return b in a


def operator_getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def operator_countOf(a: Any, b: Any, /) -> Any:
    return list(a).count(b)


def operator_indexOf(a: Any, b: Any, /) -> Any:
    return list(a).index(b)


def operator_setitem(a: Any, b: Any, c: Any, /) -> Any:
    a[b] = c


def operator_delitem(a: Any, b: Any, /) -> Any:
    del a[b]


def operator_itemgetter(first: Any, /, *more: Any) -> Any:
    if more:
        return lambda of: (of[first], *(of[index] for index in more))
    return lambda of: of[first]
