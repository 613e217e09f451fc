def ruler(*heads):
    for coin in heads:
        for lowest in range(1, coin + 1):
            yield ruler(*sorted(set(heads) ^ set(range(lowest, coin + 1))))
