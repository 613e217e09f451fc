# Take one or two stones from a heap, or split an even heap into two halves.
# It is the game of the tutorial in docs/guide/your-own-game.md.
def halve_or_take(n):
    for take in (1, 2):
        if take <= n:
            yield halve_or_take(n - take)
    if n > 0 and n % 2 == 0:
        yield 2 * halve_or_take(n // 2)
