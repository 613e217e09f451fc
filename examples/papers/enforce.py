# Before each move the opponent says whether it must be a bishop's or a rook's. After arXiv:2311.01006.
# The order is spelt out as two extra moves, so only the outcome means anything.
def enforce(x, y):
    yield command(x, y)


def command(x, y):
    yield obey(x, y, True)
    yield obey(x, y, False)


def obey(x, y, bishop):
    for t in range(1, max(x, y) + 1):
        for a, b in [(x - t, y - t)] if bishop else [(x - t, y), (x, y - t)]:
            if a >= 0 and b >= 0:
                yield enforce(a, b)
