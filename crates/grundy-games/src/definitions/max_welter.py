def max_welter(*coins):
    highest = max(coins, default=0)
    for square in range(highest):
        if square not in coins:
            yield max_welter(*sorted(square if coin == highest else coin for coin in coins))
