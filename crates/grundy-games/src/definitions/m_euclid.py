def m_euclid(a, b):
    if a % b != 0 and b % a != 0:
        for take in range(a, b, a):
            yield m_euclid(a, b - take)
        for take in range(b, a, b):
            yield m_euclid(a - take, b)
