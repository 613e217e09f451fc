def welter(*coins):
    for coin in coins:
        for square in range(coin):
            if square not in coins:
                yield welter(*sorted(square if other == coin else other for other in coins))
