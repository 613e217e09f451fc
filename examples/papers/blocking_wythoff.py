# Wythoff's game in which the opponent vetoes k - 1 options first. After arXiv:2512.11601.
# A veto is spelt out as a pair of moves, so only the outcome means anything.
def blocking_wythoff(x, y, k=2):
    yield from offers(x, y, k, 0, k)


def targets(x, y):
    return [(x - t, y) for t in range(1, x + 1)] + [(x, y - t) for t in range(1, y + 1)] + [(x - t, y - t) for t in range(1, min(x, y) + 1)]


def offers(x, y, k, first, left):
    options = targets(x, y)
    for i in range(first, len(options)):
        if left == 1:
            yield blocking_wythoff(options[i][0], options[i][1], k)
        else:
            yield answer(x, y, k, i, left)


def answer(x, y, k, i, left):
    a, b = targets(x, y)[i]
    yield accept(a, b, k)
    yield offer_again(x, y, k, i + 1, left - 1)


def accept(a, b, k):
    yield blocking_wythoff(a, b, k)


def offer_again(x, y, k, first, left):
    yield from offers(x, y, k, first, left)
