def grossman(a, b):
    for take in range(a, b, a):
        yield grossman(a, b - take)
    for take in range(b, a, b):
        yield grossman(a - take, b)
