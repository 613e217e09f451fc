# Take from one pile, or take amounts that differ by at most one from both.
def near_wythoff(a, b):
    for take in range(1, a + 1):
        yield near_wythoff(a - take, b)
    for take in range(1, b + 1):
        yield near_wythoff(a, b - take)
    for take in range(1, a + 1):
        for other in range(max(take - 1, 1), min(take + 1, b) + 1):
            yield near_wythoff(a - take, b - other)
