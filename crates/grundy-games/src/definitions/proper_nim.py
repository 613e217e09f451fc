from itertools import combinations, product


def lowered(piles, chosen):
    return product(*[range(pile) if place in chosen else [pile] for place, pile in enumerate(piles)])


def proper_nim(*piles):
    for count in range(1, len(piles)):
        for chosen in combinations(range(len(piles)), count):
            for left in lowered(piles, chosen):
                yield proper_nim(*left)
