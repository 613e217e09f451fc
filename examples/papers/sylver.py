# Sylver coinage with coprime coins; `gaps` has a bit for each amount that cannot be paid. Nobody names 1.
def mint(gaps, coin):
    paid = ~gaps & (1 << gaps.bit_length()) - 1
    step = coin
    while step < gaps.bit_length():
        paid |= paid << step
        step *= 2
    return gaps & ~paid


def coinage(gaps):
    for coin in range(2, gaps.bit_length()):
        if gaps >> coin & 1:
            yield coinage(mint(gaps, coin))


def sylver(*coins):
    gaps = (1 << max(coins) ** 2) - 2
    for coin in coins:
        gaps = mint(gaps, coin)
    return coinage(gaps)
