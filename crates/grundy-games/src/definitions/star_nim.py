def star_nim(*strips):
    lowest = 1 if any(0 in strip for strip in strips) else 0
    for place, strip in enumerate(strips):
        for index, token in enumerate(strip):
            for square in range(lowest, token):
                moved = sorted([*strip[:index], square, *strip[index + 1 :]])
                yield star_nim(*strips[:place], moved, *strips[place + 1 :])
