# Mark a square, so that no three marks stand side by side in a row or a column.
def no_three(rows, columns, marks=frozenset()):
    for r in range(rows):
        for c in range(columns):
            new = marks | {(r, c)}
            lines = [{(r + dr * k, c + dc * k) for k in (i, i + 1, i + 2)} for dr, dc in ((0, 1), (1, 0)) for i in (-2, -1, 0)]
            if (r, c) not in marks and not any(line <= new for line in lines):
                yield no_three(rows, columns, new)
