def wythoff(a, b):
    for take in range(1, a + 1):
        yield wythoff(a - take, b)
    for take in range(1, b + 1):
        yield wythoff(a, b - take)
    for take in range(1, min(a, b) + 1):
        yield wythoff(a - take, b - take)
