def all_but(n, S):
    for take in range(1, n + 1):
        if take not in S:
            yield all_but(n - take, S)
