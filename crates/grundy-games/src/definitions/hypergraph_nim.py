from itertools import product


def lowered(piles, chosen):
    return product(*[range(pile) if place in chosen else [pile] for place, pile in enumerate(piles)])


def hypergraph_nim(*piles, edges):
    for edge in edges:
        for left in lowered(piles, edge):
            yield hypergraph_nim(*left, edges=edges)
