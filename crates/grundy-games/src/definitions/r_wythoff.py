def r_wythoff(a, b):
    if a >= b:
        for take in range(1, a + 1):
            yield r_wythoff(a - take, b)
    if b >= a:
        for take in range(1, b + 1):
            yield r_wythoff(a, b - take)
    for take in range(1, min(a, b) + 1):
        yield r_wythoff(a - take, b - take)
