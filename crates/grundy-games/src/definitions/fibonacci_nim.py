def fibonacci_nim(n, r=None):
    for take in range(1, n if r is None else min(n, r) + 1):
        yield fibonacci_nim(n - take, 2 * take)
