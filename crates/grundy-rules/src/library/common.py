"""The builtins, `math`, `itertools` and `functools`, written in the language itself so that they compile with the rule that uses them.

`math.comb` is `math_comb` here, and the method `count` of a list is `list_count`, or else `sequence_count`.
The rest of the library is native. Tests hold both parts to CPython 3.11.
A generator's parameter that is called `items` or `iterable` is checked at the call, as CPython checks it.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # These are native.
    _cached: Any = ...
    math_sqrt: Any = ...
    _hypot: Any = ...
    _is_compiled: Any = ...
    _kind: Any = ...
    _matches: Any = ...
    _outcome_of: Any = ...
    _value_of: Any = ...

_ABSENT: Any = ...
math_pi = 3.141592653589793
math_tau = 6.283185307179586
math_e = 2.718281828459045
math_inf = float("inf")
math_nan = float("nan")


def abs(x: Any) -> Any:
    return 0 - x if x <= 0 else x + 0


def all(items: Any, /) -> bool:
    for item in items:
        if not item:
            return False
    return True


def any(items: Any, /) -> bool:
    for item in items:
        if item:
            return True
    return False


def bin(n: int) -> str:
    return format(n & -1, "#b")


def oct(n: int) -> str:
    return format(n & -1, "#o")


def hex(n: int) -> str:
    return format(n & -1, "#x")


def divmod(a: Any, b: Any) -> Any:
    return a // b, a % b


def enumerate(iterable: Any, start: int = 0) -> Any:
    start &= -1
    for item in iterable:
        yield start, item
        start += 1


def filter(test: Any, items: Any, /) -> Any:
    for item in items:
        if item if test is None else test(item):
            yield item


def map(function: Any, items: Any, /, *more: Any) -> Any:
    if more:
        for row in zip(items, *more):
            yield function(*row)
    else:
        for item in items:
            yield function(item)


def _extreme(is_max: bool, given: Any, key: Any, default: Any) -> Any:
    found = False
    best: Any
    record: Any
    if not given:
        raise TypeError("there is nothing to choose from")
    if len(given) != 1 and default is not _ABSENT:
        raise TypeError("`default` goes only with a single iterable")
    for item in given[0] if len(given) == 1 else given:
        rank = item if key is None else key(item)
        if not found or (rank > record if is_max else rank < record):  # noqa: F821
            best, record, found = item, rank, True  # noqa: F841
    if found:
        return best
    if default is _ABSENT:
        raise ValueError("there are no items to choose from")
    return default


def max(*given: Any, key: Any = None, default: Any = _ABSENT) -> Any:
    return _extreme(True, given, key, default)


def min(*given: Any, key: Any = None, default: Any = _ABSENT) -> Any:
    return _extreme(False, given, key, default)


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if mod == 0:
        raise ValueError("the modulus cannot be 0")
    base, exp = (base & -1) % (mod & -1), exp & -1
    if exp < 0:
        a, b, x, y = abs(mod), base % abs(mod), 0, 1
        while b:
            a, b, x, y = b, a % b, y, x - a // b * y
        if a != 1:
            raise ValueError("the base has no inverse for this modulus")
        base, exp = x, -exp
    power = 1 % mod
    for place in range(exp.bit_length() - 1, -1, -1):
        power = power * power % mod
        if exp >> place & 1:
            power = power * base % mod
    return power


def sorted(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    items: Any = list(iterable)
    if key is None and not reverse:
        items._sort()
        return items
    # The places break ties, so that equal items keep their order.
    order: Any = [(item if key is None else key(item), -i if reverse else i) for i, item in enumerate(items)]
    order._sort(reverse)
    return [items[-i] for _, i in reversed(order)] if reverse else [items[i] for _, i in order]


def sum(items: Any, /, start: Any = 0) -> Any:
    if isinstance(start, str):
        raise TypeError("`sum` does not add strings; write ''.join(...)")
    for item in items:
        start = start + item
    return start


def math_comb(n: int, k: int) -> int:
    if n | k < 0:
        raise ValueError("`comb` takes no negative number")
    ways = 0 if k > n else 1
    for chosen in range(min(k, max(n - k, 0))):
        ways = ways * (n - chosen) // (chosen + 1)
    return ways


def math_perm(n: int, k: Any = None) -> int:
    if k is None:
        k = n
    if n | k < 0:
        raise ValueError("a negative number of things cannot be arranged")
    return 0 if k > n else math_prod(range(n - k + 1, n + 1))


def math_factorial(n: int) -> int:
    return math_perm(n)


def math_gcd(*numbers: int) -> int:
    a = 0
    for b in numbers:
        b = b & -1
        while b:
            a, b = b, a % b
    return abs(a)


def math_lcm(*numbers: int) -> int:
    a = 1
    for b in numbers:
        a = a // math_gcd(a, b) * b if b & -1 and a else 0
    return abs(a)


def math_prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def math_fabs(x: Any) -> float:
    return abs(x * 1.0)


def math_pow(x: Any, y: Any) -> float:
    if x * 1.0 == 0 and -math_inf < y * 1.0 < 0:
        raise ValueError("math domain error")
    return (x * 1.0) ** (y * 1.0)


def math_degrees(x: Any) -> float:
    return x * (180.0 / math_pi)


def math_radians(x: Any) -> float:
    return x * (math_pi / 180.0)


def math_fsum(items: Any, /) -> float:
    """Every float is a whole number of 2**-1074, so the sum is taken in those and rounded once."""
    total, beyond = 0, 0.0
    for item in items:
        x = item * 1.0
        if not math_isfinite(x):
            if math_isinf(x) and x == -beyond:
                raise ValueError("the sum has both infinities")
            beyond += x
        shift = 1074
        while math_isfinite(x) and x % 1.0:
            x, shift = x * 2.0, shift - 1
        total += int(x) << shift if math_isfinite(x) else 0
    return beyond or total / (1 << 1074)


def math_dist(p: Any, q: Any, /) -> Any:
    return math_hypot(*(a * 1.0 - b * 1.0 for a, b in zip(p, q, strict=True)))


def math_hypot(*sides: Any) -> Any:
    squares = sum(side * 1.0 * side for side in sides)
    if all(side % 1 == 0 for side in sides) and squares < 2**53:
        return math_sqrt(squares)
    if len(sides) > 2:
        raise TypeError("`hypot` and `dist` take more than two sides only if those are whole, and their squares add to less than 2**53")
    return _hypot(sides[0], sides[1] if len(sides) == 2 else 0.0)


def math_isinf(x: Any) -> bool:
    return math_fabs(x) == math_inf


def math_isnan(x: Any) -> bool:
    return not math_fabs(x) <= math_inf


def math_isfinite(x: Any) -> bool:
    return math_fabs(x) < math_inf


def math_isclose(a: Any, b: Any, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("a tolerance cannot be negative")
    x, y = a * 1.0, b * 1.0
    if x == y or math_isinf(x) or math_isinf(y):
        return x == y
    return abs(x - y) <= abs(rel_tol * x) or abs(x - y) <= abs(rel_tol * y) or abs(x - y) <= abs_tol


def float_is_integer(x: float) -> bool:
    return x % 1.0 == 0.0


def functools_reduce(function: Any, items: Any, initial: Any = _ABSENT, /) -> Any:
    found = initial is not _ABSENT
    if found:
        total = initial
    for item in items:
        total = function(total, item) if found else item
        found = True
    if not found:
        raise TypeError("there is nothing to reduce, and no initial value")
    return total


def functools_lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _cached(maxsize, typed)
    return lambda function: function if maxsize is not None and maxsize <= 0 else _cached(function, typed)


def functools_cache(function: Any) -> Any:
    return _cached(function, False)


def functools_partial(function: Any, /, *given: Any, **named: Any) -> Any:
    if named:
        return lambda *rest, **more: function(*given, *rest, **{**named, **more})
    return lambda *rest, **more: function(*given, *rest, **more)


def grundy_game(function: Any) -> Any:
    return function


def itertools_accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    found = initial is not None
    if found:
        total = initial
        yield total
    for item in iterable:
        total = item if not found else total + item if func is None else func(total, item)
        found = True
        yield total


def itertools_batched(iterable: Any, n: int) -> Any:
    if n < 1:
        raise ValueError("a batch needs at least one item")
    batch = []
    for item in iterable:
        batch.append(item)
        if len(batch) == n:
            yield tuple(batch)
            batch = []
    if batch:
        yield tuple(batch)


def itertools_chain(*iterables: Any) -> Any:
    return itertools_chain_from_iterable(iterables)


def itertools_chain_from_iterable(iterables: Any) -> Any:
    for items in iterables:
        yield from items


def _choices(pool: Any, size: int, gap: int) -> Any:
    """The places of a choice rise by at least `gap`. The last that can move goes up, and those after it close up."""
    places = [gap * i for i in range(size)]
    moved = 0 if size == 0 or places[-1] < len(pool) else -1
    while moved >= 0:
        yield tuple(pool[place] for place in places)
        moved = size - 1
        while moved >= 0 and places[moved] + gap * (size - 1 - moved) == len(pool) - 1:
            moved -= 1
        if moved >= 0:
            start = places[moved] + 1
            for i in range(moved, size):
                places[i] = start + gap * (i - moved)


def _count(size: int) -> int:
    if size & -1 < 0:
        raise ValueError("a count cannot be negative")
    return size


def itertools_combinations(iterable: Any, r: int) -> Any:
    return _choices(tuple(iterable), _count(r), 1)


def itertools_combinations_with_replacement(iterable: Any, r: int) -> Any:
    return _choices(tuple(iterable), _count(r), 0)


def _advance(digits: Any, bases: Any) -> bool:
    """Counts up by one, unless every digit is at its highest."""
    for i in range(len(digits) - 1, -1, -1):
        if digits[i] + 1 < bases[i]:
            digits[i] += 1
            return True
        digits[i] = 0
    return False


def _arrangements(pool: Any, size: int) -> Any:
    """Digit i picks one of the items that the digits before it have left."""
    more = size <= len(pool)
    bases = [len(pool) - i for i in range(size if more else 0)]
    digits = [0] * len(bases)
    while more:
        left = list(pool)
        yield tuple(left.pop(digit) for digit in digits)
        more = _advance(digits, bases)


def itertools_permutations(iterable: Any, r: Any = None) -> Any:
    pool = tuple(iterable)
    return _arrangements(pool, len(pool) if r is None else _count(r))


def _tuples(pools: Any) -> Any:
    bases = [len(pool) for pool in pools]
    digits, more = [0] * len(pools), all(bases)
    while more:
        yield tuple(pools[i][digit] for i, digit in enumerate(digits))
        more = _advance(digits, bases)


def _pairs(firsts: Any, seconds: Any) -> Any:
    for first in firsts:
        for second in seconds:
            yield first, second


def _pool(items: Any) -> Any:
    return items if isinstance(items, range) else tuple(items)


def itertools_product(*iterables: Any, repeat: int = 1) -> Any:
    given: Any = iterables
    if given._is_spelled_out() and len(iterables) == 2 and repeat == 1:
        return _pairs(_pool(iterables[0]), _pool(iterables[1]))
    return _tuples([tuple(items) for items in iterables] * _count(repeat))


def itertools_compress(data: Any, selectors: Any) -> Any:
    return (item for item, selected in zip(data, selectors) if selected)


def itertools_count(start: Any = 0, step: Any = 1) -> Any:
    start = +start
    while True:
        yield start
        start = start + step


def itertools_cycle(iterable: Any) -> Any:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def itertools_dropwhile(test: Any, items: Any, /) -> Any:
    kept = False
    for item in items:
        kept = kept or not test(item)
        if kept:
            yield item


def itertools_takewhile(test: Any, items: Any, /) -> Any:
    for item in items:
        if not test(item):
            return
        yield item


def itertools_filterfalse(test: Any, items: Any, /) -> Any:
    return (item for item in items if not (item if test is None else test(item)))


def itertools_groupby(iterable: Any, key: Any = None) -> Any:
    return _whole_groups(iterable, key) if _is_compiled() else _lazy_groups(iter(iterable), key)


def _peek(source: Any, key: Any, ahead: Any) -> bool:
    """Whether there is another item, which then waits in `ahead` after its key."""
    if not ahead:
        for item in source:
            ahead.append((item if key is None else key(item), item))
            break
    return bool(ahead)


def _group(source: Any, key: Any, ahead: Any, label: Any, rest: Any) -> Any:
    """Once the next group has begun, `rest` holds a list of what was left of this one."""
    while not rest and _peek(source, key, ahead) and _matches(label, ahead[0][0]):
        yield ahead.pop()[1]
    yield from rest[0] if rest else ()


def _lazy_groups(source: Any, key: Any) -> Any:
    ahead: Any = []
    while _peek(source, key, ahead):
        label = ahead[0][0]
        rest: Any = []
        yield label, _group(source, key, ahead, label, rest)
        rest.append(list(_group(source, key, ahead, label, [])))


def _whole_groups(iterable: Any, key: Any) -> Any:
    """It reads ahead, which compiled code does not see, as that shares no iterator."""
    group: Any = []
    label: Any
    for item in iterable:
        own = item if key is None else key(item)
        if group and own != label:  # noqa: F821
            yield label, iter(group)  # noqa: F821
            group = []
        if not group:
            label = own
        group.append(item)
    if group:
        yield label, iter(group)


def itertools_islice(items: Any, first: Any, stop: Any = _ABSENT, step: Any = None, /) -> Any:
    if stop is _ABSENT:
        first, stop = 0, first
    due, step = _count(0 if first is None else first), 1 if step is None else _count(step - 1) + 1
    end = -1 if stop is None else max(_count(stop), due)
    if end != 0:
        for place, item in enumerate(items):
            if place == due:
                yield item
                due += step
            if place + 1 == end:
                return


def itertools_pairwise(items: Any, /) -> Any:
    found = False
    last: Any
    for item in items:
        if found:
            yield last, item  # noqa: F821
        last, found = item, True  # noqa: F841


def itertools_repeat(object: Any, times: Any = None) -> Any:
    for _ in itertools_count() if times is None else range(times):
        yield object


def itertools_starmap(function: Any, rows: Any, /) -> Any:
    return (function(*row) for row in rows)


def itertools_zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    sources = [iter(items) for items in iterables]
    row = [next(source, _ABSENT) for source in sources]
    while any(item is not _ABSENT for item in row):
        yield tuple(fillvalue if item is _ABSENT else item for item in row)
        row = [next(source, _ABSENT) for source in sources]


def _is_sequence(value: Any) -> bool:
    """Whether a pattern in brackets can match it."""
    return isinstance(value, (tuple, list, range)) or not _is_compiled() and _kind(value) == "deque"


def _until(function: Any, last: Any) -> Any:
    while not _matches(item := function(), last):
        yield item


def _columns(rows: Any) -> Any:
    place = 0
    while rows and all(place < len(row) for row in rows):
        yield tuple(row[place] for row in rows)
        place += 1


def _among(wanted: Any, items: Any) -> bool:
    return any(_matches(item, wanted) for item in items)


def _in_range(n: int, start: int, stop: int, step: int) -> bool:
    return (start <= n < stop if step > 0 else stop < n <= start) and (n - start) % step == 0


def _in_text(part: str, text: str) -> bool:
    return text.find(part) >= 0


def _window(size: int, start: Any, end: Any) -> Any:
    """The bounds of a search. A start beyond the end stays just beyond it."""
    start = 0 if start is None else max(start + size, 0) if start < 0 else min(start, size + 1)
    return start, size if end is None else max(end + size, 0) if end < 0 else min(end, size)


def sequence_count(items: Any, wanted: Any, /) -> int:
    return sum(_matches(item, wanted) for item in items)


def sequence_index(items: Any, wanted: Any, start: Any = None, end: Any = None, /) -> int:
    for place in range(*_window(len(items), start, end)):
        if _matches(items[place], wanted):
            return place
    raise ValueError("the item is not there")


def range_count(items: Any, wanted: Any, /) -> int:
    return int(wanted in items)


def range_index(items: Any, wanted: Any, /) -> int:
    if wanted not in items:
        raise ValueError("the item is not there")
    return (int(wanted) - items[0]) // (items[1] - items[0]) if wanted != items[0] else 0


def _repeat_in_place(items: Any, times: int) -> None:
    items[:] = items * times


def list_clear(items: Any) -> None:
    del items[:]


def list_copy(items: Any) -> Any:
    return items[:]


def list_extend(items: Any, more: Any, /) -> None:
    for item in tuple(more) if isinstance(more, list) else more:
        items.append(item)


def list_insert(items: Any, place: int, item: Any, /) -> None:
    items[place:place] = (item,)


def list_remove(items: Any, item: Any, /) -> None:
    items.pop(items.index(item))


def list_reverse(items: Any) -> None:
    items[:] = items[::-1]


def list_sort(items: Any, *, key: Any = None, reverse: Any = False) -> None:
    if key is None and not reverse:
        items._sort()
    else:
        # Meanwhile the list is empty.
        held = items[:]
        del items[:]
        held = sorted(held, key=key, reverse=reverse)
        if items:
            raise ValueError("the list has changed while it was sorted")
        items[:] = held


def _like(members: Any, items: Any) -> Any:
    return frozenset(items) if isinstance(members, frozenset) else set(items)


def _members(items: Any) -> Any:
    return items if isinstance(items, (set, frozenset)) else set(items)


def members_copy(members: Any) -> Any:
    return _like(members, members)


def members_union(members: Any, *others: Any) -> Any:
    return _like(members, itertools_chain(members, *others))


def members_intersection(members: Any, *others: Any) -> Any:
    members = members_copy(members)
    for other in others:
        # Of two equal members, such as 1 and 1.0, that of the smaller set is kept.
        if isinstance(other, (set, frozenset)) and len(other) > len(members):
            members = _like(members, (item for item in members if item in other))
        else:
            members = _like(members, (item for item in other if item in members))
    return members


def members_difference(members: Any, *others: Any) -> Any:
    members = members_copy(members)
    for other in others:
        other = _members(other)
        members = _like(members, (item for item in members if item not in other))
    return members


def members_symmetric_difference(members: Any, other: Any, /) -> Any:
    other = _members(other)
    return members_union(members_difference(members, other), members_difference(other, members))


def members_issubset(members: Any, other: Any, /) -> bool:
    other = _members(other)
    return all(item in other for item in members)


def members_issuperset(members: Any, other: Any, /) -> bool:
    return all(item in members for item in other)


def members_isdisjoint(members: Any, other: Any, /) -> bool:
    return not any(item in members for item in other)


def view_isdisjoint(view: Any, other: Any, /) -> bool:
    return members_isdisjoint(view, other)


def set_clear(members: Any) -> None:
    set_difference_update(members, members)


def set_remove(members: Any, item: Any, /) -> None:
    if item not in members:
        raise KeyError(item)
    members.discard(item)


def set_pop(members: Any) -> Any:
    for item in members:
        members.discard(item)
        return item
    raise KeyError("the set is empty")


def set_update(members: Any, *others: Any) -> None:
    for item in itertools_chain(*others):
        members.add(item)


def set_difference_update(members: Any, *others: Any) -> None:
    for other in others:
        for item in tuple(other):
            members.discard(item)


def set_intersection_update(members: Any, *others: Any) -> None:
    kept = members_intersection(members, *others)
    set_clear(members)
    set_update(members, kept)


def set_symmetric_difference_update(members: Any, other: Any, /) -> None:
    for item in set(other):
        if item in members:
            members.discard(item)
        else:
            members.add(item)


def dict_clear(table: Any) -> None:
    for key in tuple(table)[::-1]:
        del table[key]


def dict_copy(table: Any) -> Any:
    return dict(table)


def dict_fromkeys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}


def dict_get(table: Any, key: Any, default: Any = None, /) -> Any:
    return table[key] if key in table else default


def dict_pop(table: Any, key: Any, default: Any = _ABSENT, /) -> Any:
    if key not in table:
        if default is _ABSENT:
            raise KeyError(key)
        return default
    value = table[key]
    del table[key]
    return value


def dict_popitem(table: Any) -> Any:
    if not table:
        raise KeyError("the dict is empty")
    key = tuple(table)[-1]
    return key, table.pop(key)


def dict_setdefault(table: Any, key: Any, default: Any = None, /) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


def dict_update(table: Any, other: Any = (), /, **named: Any) -> None:
    for key, value in other.items() if isinstance(other, dict) else other:
        table[key] = value
    if named:
        for key, value in named.items():
            table[key] = value


def dict_or(table: Any, other: Any) -> Any:
    return {**table, **other}


def _is_at(text: str, part: str, place: int) -> bool:
    if not isinstance(part, str):
        raise TypeError("expected a string")
    return all(text[place + i] == letter for i, letter in enumerate(part))


def str_find(text: str, part: str, start: Any = None, end: Any = None, /) -> int:
    start, end = _window(len(text), start, end)
    return next((place for place in range(start, end - len(part) + 1) if _is_at(text, part, place)), -1)


def str_rfind(text: str, part: str, start: Any = None, end: Any = None, /) -> int:
    start, end = _window(len(text), start, end)
    return next((place for place in range(end - len(part), start - 1, -1) if _is_at(text, part, place)), -1)


def _found(place: int) -> int:
    if place < 0:
        raise ValueError("the substring is not there")
    return place


def str_index(text: str, /, *given: Any) -> int:
    return _found(text.find(*given))


def str_rindex(text: str, /, *given: Any) -> int:
    return _found(text.rfind(*given))


def str_count(text: str, part: str, start: Any = None, end: Any = None, /) -> int:
    count, place = 0, text.find(part, start, end)
    while place >= 0:
        count, place = count + 1, text.find(part, place + max(len(part), 1), end)
    return count


def str_startswith(text: str, parts: Any, start: Any = None, end: Any = None, /) -> bool:
    start, end = _window(len(text), start, end)
    parts = parts if isinstance(parts, tuple) else (parts,)
    return any(start + len(part) <= end and _is_at(text, part, start) for part in parts)


def str_endswith(text: str, parts: Any, start: Any = None, end: Any = None, /) -> bool:
    start, end = _window(len(text), start, end)
    parts = parts if isinstance(parts, tuple) else (parts,)
    return any(start + len(part) <= end and _is_at(text, part, end - len(part)) for part in parts)


def str_removeprefix(text: str, part: str, /) -> str:
    return text[len(part) :] if text.startswith(part) else text


def str_removesuffix(text: str, part: str, /) -> str:
    return text[: len(text) - len(part)] if text.endswith(part) else text


def _between(separator: str, parts: Any) -> Any:
    for place, part in enumerate(parts):
        yield separator + part if place else part


def str_join(separator: str, parts: Any, /) -> str:
    return _between(separator, parts)._concatenate()


def str_replace(text: str, old: str, new: str, count: int = -1, /) -> str:
    if old:
        return new.join(text.split(old, count))
    count = len(text) + 1 if count < 0 else count
    return "".join(new + letter for letter in text[:count]) + (new if count > len(text) else text[count:])


def str_split(text: str, sep: Any = None, maxsplit: int = -1) -> Any:
    parts: Any = []
    if sep is None:
        text = text.lstrip()
        while text and len(parts) != maxsplit:
            end = next((place for place, letter in enumerate(text) if letter.isspace()), len(text))
            parts.append(text[:end])
            text = text[end:].lstrip()
        return parts + [text] if text else parts
    if not sep:
        raise ValueError("the separator is empty")
    start, end = 0, text.find(sep)
    while end >= 0 and len(parts) != maxsplit:
        parts.append(text[start:end])
        start = end + len(sep)
        end = text.find(sep, start)
    return parts + [text[start:]]


def str_rsplit(text: str, sep: Any = None, maxsplit: int = -1) -> Any:
    return [part[::-1] for part in reversed(text[::-1].split(None if sep is None else sep[::-1], maxsplit))]


def str_splitlines(text: str, keepends: bool = False) -> Any:
    lines, start = [], 0
    for place, letter in enumerate(text):
        if place >= start and letter in "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029":
            end = place + 1 + text.startswith("\r\n", place)
            lines.append(text[start : end if keepends else place])
            start = end
    return lines + [text[start:]] if start < len(text) else lines


def str_partition(text: str, separator: str, /) -> Any:
    parts = text.split(separator, 1)
    return (parts[0], separator, parts[1]) if len(parts) > 1 else (text, "", "")


def str_rpartition(text: str, separator: str, /) -> Any:
    parts = text.rsplit(separator, 1)
    return (parts[0], separator, parts[1]) if len(parts) > 1 else ("", "", text)


def _stripped(letters: Any, among: Any) -> int:
    count = 0
    for letter in letters:
        if not (letter.isspace() if among is None else letter in among):
            break
        count += 1
    return count


def str_lstrip(text: str, among: Any = None, /) -> str:
    return text[_stripped(text, among) :]


def str_rstrip(text: str, among: Any = None, /) -> str:
    return text[: len(text) - _stripped(reversed(text), among)]


def str_strip(text: str, among: Any = None, /) -> str:
    return text.lstrip(among).rstrip(among)


def str_ljust(text: str, width: int, fill: str = " ", /) -> str:
    return text + chr(ord(fill)) * (width - len(text))


def str_rjust(text: str, width: int, fill: str = " ", /) -> str:
    return chr(ord(fill)) * (width - len(text)) + text


def str_center(text: str, width: int, fill: str = " ", /) -> str:
    room = max(width - len(text), 0)
    return text.rjust(len(text) + room // 2 + (room & width & 1), fill).ljust(width, fill)


def str_zfill(text: str, width: int, /) -> str:
    signs = int(text.startswith(("+", "-")))
    return text[:signs] + "0" * (width - len(text)) + text[signs:]


# Only a formula has these.


def value_of(position: Any, *, misere: Any = None) -> Any:
    return _value_of(position, misere)


def outcome_of(position: Any, *, misere: Any = None) -> Any:
    return _outcome_of(position, misere)


def _partitions(n: Any, most: Any = None) -> Any:
    if n == 0:
        return [[]]
    return [[first, *rest] for first in range(n if most is None else min(n, most), 0, -1) for rest in _partitions(n - first, first)]
