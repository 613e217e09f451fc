from math import isqrt


def is_square(n):
    return isqrt(n) ** 2 == n


def is_member(take, S):
    if S == "squares":
        return is_square(take)
    if S == "primes":
        return take > 1 and all(take % divisor for divisor in range(2, isqrt(take) + 1))
    if S == "powers_of_two":
        return take.bit_count() == 1
    if S == "fibonacci":
        return is_square(5 * take * take + 4) or is_square(5 * take * take - 4)
    return take in S


def subtraction(n, S):
    for take in range(1, n + 1):
        if is_member(take, S):
            yield subtraction(n - take, S)
