def nim(*heaps):
    for place, heap in enumerate(heaps):
        for left in range(heap):
            yield nim(*heaps[:place], left, *heaps[place + 1 :])
