from itertools import combinations, product


def lowered(piles, chosen):
    return product(*[range(pile) if place in chosen else [pile] for place, pile in enumerate(piles)])


def moore_nim(*piles, k):
    for count in range(1, k + 1):
        for chosen in combinations(range(len(piles)), count):
            for left in lowered(piles, chosen):
                yield moore_nim(*left, k=k)
