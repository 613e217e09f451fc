def chomp(r, c=None):
    rows = r if c is None else [c] * r
    for row, length in enumerate(rows):
        for column in range(1 if row == 0 else 0, length):
            yield chomp([*rows[:row], *[min(later, column) for later in rows[row:] if column > 0]])
