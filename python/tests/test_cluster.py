import contextlib
import ipaddress
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

import grundy
from grundy import InputError, SlowWarning, cram, solve, table
from grundy.cluster import Cluster


@pytest.fixture(scope="module")
def cluster():
    with Cluster("local", workers=2) as cluster:
        assert cluster.workers == 2
        yield cluster


@pytest.fixture
def deaths(cluster, monkeypatch):
    """Kills a worker just after each of the jobs whose numbers are put in the list."""
    carrier, numbers, sent = cluster._carrier, [], []
    send = carrier.send

    def send_and_kill(worker, message):
        sent.append(worker)
        if len(sent) in numbers:
            numbers.remove(len(sent))
            os.kill(carrier.processes[worker], signal.SIGKILL)
        send(worker, message)

    monkeypatch.setattr(carrier, "send", send_and_kill)
    yield numbers
    assert not numbers and len(set(sent)) >= 2


def test_it_listens_on_loopback_alone(cluster):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [socket for process in processes for socket in process.net_connections() if socket.status == "LISTEN"]
    addresses = [ipaddress.ip_address(socket.laddr.ip) for socket in sockets]
    assert len(addresses) >= 4 and all((getattr(address, "ipv4_mapped", None) or address).is_loopback for address in addresses), sockets
    assert not any("dashboard.py" in " ".join(process.cmdline()) for process in processes)


def test_it_needs_the_token(cluster):
    address = cluster._carrier.ray.get_runtime_context().gcs_address
    script = f"import ray; print(len(ray._raylet.GcsClient(address={address!r}).get_all_node_info(timeout=5)))"
    for token, works in [(os.environ["RAY_AUTH_TOKEN"], True), ("0" * 64, False)]:
        settings = {"RAY_AUTH_TOKEN": token, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_py_gcs_connect_timeout_s": "3"}
        ran = subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True, timeout=120)
        assert ran.stdout == "1\n" if works else ran.returncode and "token" in ran.stderr.lower(), ran.stderr


def test_a_search_outlives_a_worker(cluster, deaths):
    deaths.append(9)
    answer = solve(cram(5, 7), cluster=cluster, moves="all")
    grundy.clear_cache()
    assert answer == solve(cram(5, 7), moves="all")


def test_a_table_outlives_a_worker(cluster, deaths):
    deaths.append(5)
    sharded, local = table(grundy.node_kayles, G="trees(12)", cluster=cluster), table(grundy.node_kayles, G="trees(12)")
    assert (sharded.tolist(), sharded.points, sharded.how) == (local.tolist(), local.points, local.how)


def test_workers_keep_their_tables(cluster, capsys):
    costs = []
    for _ in range(2):
        grundy.clear_cache()
        assert solve(cram(3, 15), cluster=cluster, stats=True, moves="none").value == 1
        costs.append(int(capsys.readouterr().err.split()[1].rstrip(",")))
    assert costs[1] * 4 < costs[0]


@pytest.mark.parametrize(
    "ask",
    [
        lambda **on: table("nim(a,10**b) + cram(3,a)", a=range(6), b="a..25", format="csv", **on),
        lambda **on: table("token(digraph(3,[(0,1),(1,0),(1,2)]),v) + nim(n)", range(3), range(3), format="json", moves="all", **on),
        lambda **on: table(grundy.wythoff, range(30), range(30), where="value == 0", **on),
        lambda **on: table(grundy.chomp, "partitions(9)", misere=True, format="grid", **on),
        lambda **on: table('node_kayles(read("examples/towns.csv")) + nim(n)', range(3), **on).tolist(),
        lambda **on: table("paper_strip(n)", range(300), rules="examples/paper_strip.py", **on).tolist(),
        lambda **on: dict(grundy.check("fibonacci_nim(n)", range(1, 2000), holds="value < 12", **on)),
        lambda **on: dict(grundy.check(grundy.nim, range(60), range(60), equals="a ^ b", **on)),
        lambda **on: solve(batch=[cram(3, n) for n in range(1, 11)], moves="all", **on),
        lambda **on: solve(cram(3, 5) + cram(3, 6), misere=True, moves="all", **on),
        lambda **on: solve("queens(8)", rules="examples/queens.py", method="search", moves="none", **on),
    ],
)
def test_the_result_is_that_of_one_machine(cluster, ask):
    assert ask(cluster=cluster) == (grundy.clear_cache(), ask())[1]


def test_errors_and_budgets(cluster):
    with pytest.raises(InputError, match="at n=2: .*3") as caught:
        table("node_kayles(cycle(n))", range(2, 5), cluster=cluster)
    assert caught.value.partial.tolist() == [-1, 1, 0]
    for ask in [lambda **on: solve(cram(7, 9), **on), lambda **on: table(cram, [7], [9, 11], **on), lambda **on: solve(batch=[cram(7, 9)], **on)]:
        with pytest.raises(grundy.BudgetError, match="time budget"):
            ask(cluster=cluster, timeout=0.5)
    assert table(cram, [3], [5, 8], cluster=cluster).tolist() == [[1, 3]]


def test_a_decorated_game_travels_if_it_is_compiled(cluster):
    @grundy.game
    def take(n):
        yield from (take(n - k) for k in (1, 2) if k <= n)

    @grundy.game
    def foreign(n):
        yield os.getpid()

    assert table(take, range(99), cluster=cluster).tolist() == [n % 3 for n in range(99)]
    with pytest.warns(SlowWarning), pytest.raises(InputError, match="CPython"):
        solve(foreign(1), cluster=cluster)


def test_a_worker_checks_that_it_reads_the_same_file(cluster, tmp_path, monkeypatch):
    path, carrier = tmp_path / "g.edges", cluster._carrier
    path.write_text("".join(f"{v} {v + step}\n" for v in range(44) for step in (1, 7)))
    position, send = grundy.node_kayles(grundy.read(path, header=False), chosen=[1]), carrier.send
    assert solve(position, cluster=cluster, outcome=True).outcome == solve(position, outcome=True).outcome
    path.write_text(path.read_text() + "3 9\n")
    monkeypatch.setattr(carrier, "send", lambda *message: (path.write_text("0 1\n"), send(*message)))
    with pytest.raises(InputError, match="not the same on every machine"):
        solve(position, cluster=cluster)


def test_a_worker_refuses_a_game_that_rests_on_the_order_of_a_set(cluster):
    @grundy.game
    def first_two(n):
        yield from (first_two(n - k) for k in list({8, 1, 3})[:2] if k <= n)

    with pytest.raises(InputError, match="order of a set"):
        table(first_two, range(99), cluster=cluster)


def test_an_address_stands_for_the_cluster_that_is_open_there(cluster, deaths):
    deaths.append(2)
    assert table(cram, [3], range(1, 12), cluster="local").tolist() == table(cram, [3], range(1, 12)).tolist()


def test_no_local_cluster_starves_another():
    script = """
import grundy
from grundy.cluster import Cluster
print(grundy.solve(grundy.cram(3, 7), cluster="local").value)
with Cluster("local") as first, Cluster("local", 1) as second:
    print(*(grundy.solve(grundy.cram(3, 8), cluster=one).value for one in (first, second)))
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert (ran.stdout, ran.stderr) == ("1\n3 3\n", "")


@pytest.mark.parametrize("asked", [["cram(7,9) + nim(3)"], ["cram(7,9) + nim(3)", "--method=plain"]], ids=["on the workers", "on the driver"])
def test_sigterm_stops_the_program_as_ctrl_c_does(asked, tmp_path):
    command = [sys.executable, "-m", "grundy", "solve", *asked, "--cluster=local", "--workers=1", "--memory=1G", f"--checkpoint={tmp_path / 'saved'}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            while child.poll() is None and sum(file.stat().st_size for file in tmp_path.iterdir()) < 1000:
                time.sleep(0.05)
            helpers = psutil.Process(child.pid).children(recursive=True)
            child.terminate()
            out, err = child.communicate(timeout=60)
        finally:
            child.kill()
    assert (child.returncode, err) == (130, "error: interrupted\n") and "outcome   unknown" in out
    assert helpers and all(helper.status() == psutil.STATUS_ZOMBIE for helper in psutil.wait_procs(helpers, timeout=60)[1])


@pytest.mark.parametrize(
    "asked, bytes_saved",
    [
        (["solve", "sprouts(14)", "--outcome", "--moves=none"], 400_000),
        (["table", "node_kayles(petersen(n,k))", "n=16..21", "k=2..7", "--format=csv"], 2000),
    ],
    ids=["a search", "a table"],
)
def test_a_killed_driver_goes_on_from_its_checkpoint(asked, bytes_saved, tmp_path, program):
    saved = tmp_path / "saved"
    options = ["--cluster=local", "--workers=2", f"--checkpoint={saved}", "--stats"]
    with subprocess.Popen([sys.executable, "-m", "grundy", *asked, *options], stdout=subprocess.DEVNULL) as child:
        while child.poll() is None and not (saved.exists() and saved.stat().st_size > bytes_saved):
            time.sleep(0.02)
        for process in [child, *psutil.Process(child.pid).children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
    assert child.returncode == -signal.SIGKILL
    resumed, again, alone = program(*asked, *options), program(*asked, *options), program(*asked, "--stats")
    assert resumed.stdout == again.stdout == alone.stdout
    nodes = [int(re.search(r"nodes (\d+)", ran.stderr)[1]) for ran in (again, alone)]
    assert 20 * nodes[0] < nodes[1]


@pytest.mark.parametrize(
    "workers, threads, expected", [(None, None, [8, 4]), (3, None, [1, 1, 1]), (None, 3, [3, 3, 3]), (None, 9, [9]), (2, 4, [4, 4])]
)
def test_the_sizes_of_workers(workers, threads, expected):
    assert grundy.cluster._threads([4, 0, 8], workers, threads) == expected


def test_workers_with_several_threads(cluster):
    with Cluster("local", workers=2, worker_threads=2) as other:
        assert solve(grundy.sprouts(11), cluster=other, outcome=True).outcome == "N"
        assert table(grundy.node_kayles, G="trees(11)", cluster=other).tolist() == table(grundy.node_kayles, G="trees(11)").tolist()
    with pytest.raises(InputError, match="worker_threads= needs cluster="):
        solve(cram(3, 3), worker_threads=2)


def test_a_client_address(cluster, program, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    address = cluster._carrier.ray.get_runtime_context().gcs_address
    command = [sys.executable, "-m", "ray.util.client.server", "--mode=legacy", "--host=127.0.0.1", f"--port={port}", f"--address={address}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not any(one.status == "LISTEN" for one in psutil.Process(server.pid).net_connections()):
                time.sleep(0.1)
            ran = program("solve", "cram(4,9)", f"--cluster=ray://127.0.0.1:{port}", "--json")
        finally:
            server.kill()
    assert (ran.stderr, ran.returncode) == ("", 0) and json.loads(ran.stdout)["value"] == solve(cram(4, 9)).value


def test_the_program_starts_a_ray_of_its_own(program):
    ran = program("solve", "cram(4,9)", "--cluster", "local", "--workers", "2", "--json")
    assert (json.loads(ran.stdout)["value"], ran.stderr, ran.returncode) == (solve(cram(4, 9)).value, "", 0)
