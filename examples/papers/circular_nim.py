# Heaps in a ring; lower any of k neighbouring heaps. With shrink, empty heaps leave the ring.
# After arXiv:2103.09920 and 2411.07497.
from itertools import product


def circular_nim(h, k, shrink=False):
    n = len(h)
    for start in range(n):
        ring = h[start:] + h[:start]
        for low in product(*[range(v + 1) for v in ring[:k]]):
            if low != ring[:k]:
                new = low + ring[k:]
                if shrink:
                    new = tuple(v for v in new if v)
                turns = [new[i:] + new[:i] for i in range(len(new))]
                yield circular_nim(min(turns + [t[::-1] for t in turns], default=()), k, shrink)
