def star_silver_dollar(*strips):
    lowest = 1 if any(0 in strip for strip in strips) else 0
    for place, strip in enumerate(strips):
        for coin in strip:
            first = max([other + 1 for other in strip if other < coin], default=lowest)
            for square in range(first, coin):
                moved = sorted(square if other == coin else other for other in strip)
                yield star_silver_dollar(*strips[:place], moved, *strips[place + 1 :])
