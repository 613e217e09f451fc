def f_wythoff(a, b):
    for take in range(1, a + 1):
        yield f_wythoff(a - take, b)
    for take in range(1, b + 1):
        yield f_wythoff(a, b - take)
    small, large = min(a, b), max(a, b)
    for take in range(1, small):
        if (large - take) // (small - take) == large // small:
            yield f_wythoff(a - take, b - take)
