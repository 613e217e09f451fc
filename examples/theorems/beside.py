# A move lowers x, or one of a and b, or both x and one of them. This is selective(nim(x), proper_nim(a, b)).
def beside(x, a, b):
    for y in range(x + 1):
        if y < x:
            yield beside(y, a, b)
        for c in range(a):
            yield beside(y, c, b)
        for c in range(b):
            yield beside(y, a, c)
