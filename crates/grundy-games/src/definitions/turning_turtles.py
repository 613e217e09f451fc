def turning_turtles(*heads):
    for coin in heads:
        for other in range(1, coin + 1):
            yield turning_turtles(*sorted(set(heads) ^ {coin, other}))
