"""Times the installed package beside the program, and two workers beside one.

    python -P python/benchmark.py [--runs N] [calls] [tables] [cluster] [relay]
"""

import argparse
import functools
import itertools
import re
import subprocess
import sys
import time
import timeit
from collections.abc import Callable

import grundy
from grundy import cram, kayles, nim, wythoff
from grundy.cluster import Cluster


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def program(*arguments: str) -> float:
    """The time that the program reports for its own work."""
    command = [sys.executable, "-m", "grundy", *arguments, "--stats"]
    ran = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    return float(re.findall(r"time ([\d.]+) s", ran.stderr)[0])


def timed(work: Callable[[], object]) -> tuple[float, object]:
    grundy.clear_cache()
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def calls(runs: int) -> None:
    heaps, ready = itertools.count(), nim(3, 4, 5)
    heading("call", "time")
    for name, call in [
        ("`solve(nim(3,4,5))`", lambda: grundy.solve(nim(3, 4, 5))),
        ("the same with a new heap each time", lambda: grundy.solve(nim(3, 4, next(heaps)))),
        ("the same on a position that is made already", lambda: grundy.solve(ready)),
        ("`solve(kayles(10**18))`, whose period is kept", lambda: grundy.solve(kayles(10**18))),
    ]:
        print(f"| {name} | {min(timeit.repeat(call, number=10_000, repeat=runs)) * 100:.0f} µs |")


def tables(runs: int) -> None:
    heading("table", "the program, to npy", "Python", "ratio")
    for text, ranges, work in [
        ("wythoff(a,b)", ["a=0..2999", "b=0..2999"], lambda: grundy.table(wythoff, range(3000), range(3000))),
        ("grundys_game(n)", ["n=0..299999"], lambda: grundy.table(grundy.grundys_game, range(300_000))),
        ("cram(3,n)", ["n=1..15"], lambda: grundy.table(lambda n: cram(3, n), range(1, 16))),
    ]:
        theirs, ours = map(min, zip(*[(program("table", text, *ranges, "--format=npy"), timed(work)[0]) for _ in range(runs)]))
        print(f"| `{text} {' '.join(ranges)}` | {theirs:.3f} s | {ours:.3f} s | {ours / theirs:.2f} |")


def cluster(runs: int) -> None:
    heading("work", "one thread, no cluster", "one worker", "two workers", "gain")
    petersen = "node_kayles(petersen(n,k))"
    works: list[tuple[str, Callable[..., object]]] = [
        ("`cram(5,9)`", lambda **on: grundy.solve(cram(5, 9), moves="none", memory="1G", **on).value),
        ("`cram(7,7)`", lambda **on: grundy.solve(cram(7, 7), moves="none", memory="1G", **on).value),
        ("`node_kayles(petersen(39,2))`", lambda **on: grundy.solve("node_kayles(petersen(39,2))", moves="none", memory="1G", **on).value),
        ("`sprouts(28)`, outcome", lambda **on: grundy.solve(grundy.sprouts(28), outcome=True, moves="none", memory="1G", **on).outcome),
        ("`sprouts(35)`, outcome", lambda **on: grundy.solve(grundy.sprouts(35), outcome=True, moves="none", memory="1G", **on).outcome),
        ("`arc_kayles(G)`, `G=graphs(9)`, misère", lambda **on: grundy.table(grundy.arc_kayles, G="graphs(9)", misere=True, **on).tolist()),
        ("`node_kayles(petersen(n,k))`, `n=5..24`", lambda **on: grundy.table(petersen, n="5..24", k="1..(n-1)//2", **on).tolist()),
    ]
    for name, work in works:
        best = [float("inf")] * 3
        for _ in range(runs):
            seconds, expected = timed(functools.partial(work, threads=1))
            best[0] = min(best[0], seconds)
            for workers in (1, 2):
                # New workers know nothing.
                with Cluster("local", workers) as fresh:
                    seconds, result = timed(functools.partial(work, cluster=fresh))
                assert result == expected, name
                best[workers] = min(best[workers], seconds)
        print(f"| {name} | {best[0]:.2f} s | {best[1]:.2f} s | {best[2]:.2f} s | {best[1] / best[2]:.2f} |", flush=True)


def relay(runs: int) -> None:
    """The driver's processor time for a message and its reply. The workers refuse these messages at once."""
    heading("bytes", "messages", "the driver's time for each")
    with Cluster("local", 2) as fresh:
        carrier = fresh._carrier

        def exchange(message: bytes, count: int) -> float:
            start = time.process_time()
            for worker in carrier.workers():
                carrier.send(worker, message)
            for _ in range(count):
                reply = carrier.receive(60)
                assert reply
                carrier.send(reply[0], message)
            return (time.process_time() - start) / count

        for size, count in [(100, 2000), (50_000, 2000), (1_000_000, 500)]:
            print(f"| {size} | {count} | {1000 * min(exchange(bytes(size), count) for _ in range(runs)):.2f} ms |", flush=True)


if __name__ == "__main__":
    sections = {section.__name__: section for section in (calls, tables, cluster, relay)}
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    given = parser.parse_args()
    for chosen in given.sections or sections:
        sections[chosen](given.runs)
