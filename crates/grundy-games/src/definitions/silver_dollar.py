def silver_dollar(*coins):
    for coin in coins:
        below = max([other for other in coins if other < coin], default=-1)
        for square in range(below + 1, coin):
            yield silver_dollar(*sorted(square if other == coin else other for other in coins))
