def turning_corners(*heads):
    for x, y in heads:
        for a in range(x):
            for b in range(y):
                yield turning_corners(*sorted(set(heads) ^ {(x, y), (a, y), (x, b), (a, b)}))
