def kayles(n):
    for pins in (1, 2):
        for left in range(n - pins + 1):
            yield kayles(left) + kayles(n - pins - left)
