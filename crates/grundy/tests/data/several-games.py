from functools import cache

STEPS = [k * k for k in range(1, 4)]
halve = lambda n: n // 2  # noqa: E731


@cache
def legal(n):
    return tuple(step for step in STEPS if step <= n)


def cuts(n):
    yield from ((left, n - left) for left in range(1, halve(n) + 1))


def take(n):
    for step in legal(n):
        yield take(n - step)
    if n % 5 == 0 and n:
        yield split(halve(n))


def split(n):
    for left, right in cuts(n):
        yield split(left) + row((right % 4, left % 3))


def row(heaps):
    for place, heap in enumerate(heaps):
        if heap:
            yield row(heaps[:place] + (heap - 1,) + heaps[place + 1 :]) + take(heap - 1)
