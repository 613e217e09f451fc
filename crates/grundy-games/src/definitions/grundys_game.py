def grundys_game(n):
    for smaller in range(1, (n + 1) // 2):
        yield grundys_game(smaller) + grundys_game(n - smaller)
