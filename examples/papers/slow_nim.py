# Take one token from each of exactly k heaps. After arXiv:2304.06498 and 2404.06608.
from itertools import combinations


def slow_nim(heaps, k):
    for chosen in combinations([i for i in range(len(heaps)) if heaps[i]], k):
        yield slow_nim(tuple(sorted(h - (i in chosen) for i, h in enumerate(heaps))), k)


def m_rule(heaps):
    """The length of play if both sides spare the least even heap, or else the largest."""
    h = sorted(heaps)
    length = 0
    while h[1] > 0:
        evens = [i for i in range(len(h)) if h[i] % 2 == 0]
        keep = evens[0] if evens else len(h) - 1
        h = sorted(v - (i != keep) for i, v in enumerate(h))
        length += 1
    return length
