# Games on any graph.
from grundy import canonical, components, options


# Delete an edge, or a vertex with its edges. After arXiv:1709.01354.
def take_away(G):
    for H in [G.without(edges=[edge]) for edge in G.edges] + [G.without(vertices=[v]) for v in G]:
        yield sum(take_away(canonical(part)) for part in components(H))


# Mark a vertex that is not yet next to a marked one, or marked itself. The graph stays as it is, so the vertices are cells.
def dominate(G, free):
    for v in free:
        yield dominate(G, free - {v, *G[v]})


def independent(G):
    return dominate(G, frozenset(G))


# Any position, with one pass that may be taken while there is a move.
def with_pass(position):
    for option in options(position):
        yield with_pass(option)
    if options(position):
        yield position
