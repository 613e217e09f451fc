def mock_turtles(*heads):
    for coin in heads:
        for second in range(coin + 1):
            for third in range(second + 1):
                yield mock_turtles(*sorted(set(heads) ^ {coin, second, third}))
