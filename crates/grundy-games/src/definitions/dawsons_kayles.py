def dawsons_kayles(n):
    for left in range(n - 1):
        yield dawsons_kayles(left) + dawsons_kayles(n - 2 - left)
