"""As much of `sys` as the first lines of a contest program use. A function stands for each stream, and has its methods."""

from typing import Any

sys_maxsize = 2**63 - 1


def sys_setrecursionlimit(limit: int, /) -> None:
    pass


def sys_set_int_max_str_digits(maxdigits: int) -> None:
    pass


def sys_stdin(*given: Any) -> None:
    raise RuntimeError('a rule file reads no input; what only Python should run goes under `if __name__ == "__main__":`')


def sys_stdout() -> None:
    raise TypeError("a stream cannot be called")


def sys_stdout_write(text: str, /) -> int:
    return len(text)


def sys_stdout_flush() -> None:
    pass


sys_stdin_read = sys_stdin_readline = sys_stdin_readlines = sys_stdin_buffer = sys_stdin
sys_stderr = sys_stdout
