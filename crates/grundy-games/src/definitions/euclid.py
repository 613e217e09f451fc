def euclid(a, b):
    if 0 < a <= b:
        for take in range(a, b + 1, a):
            yield euclid(a, b - take)
    if 0 < b <= a:
        for take in range(b, a + 1, b):
            yield euclid(a - take, b)
