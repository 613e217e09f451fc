# Split a stack, or take its top coin and force the reply to be in that stack. After Larsson, Nowakowski and Santos.
# `forced` is that stack, or -1. The side heap is plain Nim. Stacks are not independent, so they share one position.
def top_entails(stacks, side=0, forced=-1):
    if forced < 0:
        for lower in range(side):
            yield top_entails(stacks, lower)
    for i, n in enumerate(stacks + (forced,)):
        if n > 0 and (forced < 0 or i == len(stacks)):
            rest = stacks[:i] + stacks[i + 1 :]
            yield top_entails(rest, side, n - 1)
            for a in range(1, n // 2 + 1):
                yield top_entails(tuple(sorted(rest + (a, n - a))), side)
