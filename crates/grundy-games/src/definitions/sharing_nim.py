def sharing_nim(a, b, c):
    for k in range(1, abs(a - b) // 2 + 1):
        yield sharing_nim(a - k, b + k, c) if a > b else sharing_nim(a + k, b - k, c)
    for k in range(1, abs(a - c) // 2 + 1):
        yield sharing_nim(a - k, b, c + k) if a > c else sharing_nim(a + k, b, c - k)
    for k in range(1, abs(b - c) // 2 + 1):
        yield sharing_nim(a, b - k, c + k) if b > c else sharing_nim(a, b + k, c - k)
