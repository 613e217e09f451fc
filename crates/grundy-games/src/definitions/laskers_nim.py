def laskers_nim(n):
    for left in range(n):
        yield laskers_nim(left)
    for smaller in range(1, n // 2 + 1):
        yield laskers_nim(smaller) + laskers_nim(n - smaller)
