# Pick unused elements of a finite group; whoever completes a generating set moves last. After arXiv:2004.08980.
from grundy import move


# Only the subgroup that the picked elements generate matters, and their number.
def generate(G, subgroup=None, picked=0):
    subgroup = subgroup or G.generated([])
    if len(subgroup) < len(G):
        if picked < len(subgroup):
            yield move("pick an element of the subgroup", generate(G, subgroup, picked + 1))
        for g in G:
            if g not in subgroup:
                yield move(f"pick {g}", generate(G, G.generated(subgroup | {g}), picked + 1))
