def imark(n, S, D):
    for take in S:
        if take <= n:
            yield imark(n - take, S, D)
    for divisor in D:
        if n > 0 and n % divisor == 0:
            yield imark(n // divisor, S, D)
