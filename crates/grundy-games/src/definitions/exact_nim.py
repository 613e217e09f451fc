from itertools import combinations, product


def lowered(piles, chosen):
    return product(*[range(pile) if place in chosen else [pile] for place, pile in enumerate(piles)])


def exact_nim(*piles, k):
    for chosen in combinations(range(len(piles)), k):
        for left in lowered(piles, chosen):
            yield exact_nim(*left, k=k)
