# A chain of Nim heaps; a move in one resets every later heap to its spare size. After arXiv:2604.11764.
def ordinal_chain(heaps, spare):
    for i in range(len(heaps)):
        for lower in range(heaps[i]):
            yield ordinal_chain(heaps[:i] + (lower,) + spare[i + 1 :], spare)
