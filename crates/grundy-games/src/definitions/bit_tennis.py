def bit_tennis(*heaps):
    for place, heap in enumerate(heaps):
        for power in range(heap.bit_length()):
            yield bit_tennis(*heaps[:place], heap - 2**power, *heaps[place + 1 :])
