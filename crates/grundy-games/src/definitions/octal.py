def octal(n, code):
    before, _, after = code.partition(".")
    for take, letter in enumerate((before or "0") + after):
        digit, rest = int(letter, 16), n - take
        if digit & 1 and rest == 0:
            yield 0
        if digit & 2 and rest > 0:
            yield octal(rest, code)
        if digit & 4:
            for a in range(1, rest // 2 + 1):
                yield octal(a, code) + octal(rest - a, code)
        if digit & 8:
            for a in range(1, rest // 3 + 1):
                for b in range(a, (rest - a) // 2 + 1):
                    yield octal(a, code) + octal(b, code) + octal(rest - a - b, code)
