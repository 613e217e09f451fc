# Pick unused elements of Z/n; whoever completes a generating set moves last. After arXiv:2004.08980.
from math import gcd


def generate(n, step=0, picked=0):
    step = step or n
    if step > 1:
        if picked < n // step:
            yield generate(n, step, picked + 1)
        for g in range(n):
            if g % step:
                yield generate(n, gcd(step, g), picked + 1)
