"""Runs `solve`, `prove` and `explore` of an installed program in an empty folder: `python try_installed.py grundy`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

RULES = """\
def delete_nim(x, y):
    for kept in (x, y):
        for part in range(kept):
            yield delete_nim(part, kept - 1 - part)
"""


def try_commands(program, folder):
    def run(*words):
        return subprocess.run([*program, *words], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    assert json.loads(run("solve", "cram(4,5) + nim(3,4,6)", "--json"))["value"] == 3
    assert json.loads(run("solve", "delete_nim(9,6)", "--rules", "own.py", "--json"))["value"] == 4
    formula = "(((a | b) + 1) & -((a | b) + 1)).bit_length() - 1"
    assert "proved" in run("prove", "delete_nim(a,b)", "--equals", formula, "--rules", "own.py")


def try_explorer(program, folder):
    command = [*program, "explore", "own.py", "--no-open", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            address = urlsplit(json.loads(server.stdout.readline())["address"])
            headers = {"Authorization": f"Bearer {parse_qs(address.query)['token'][0]}"}

            def send(path, body=None):
                return build_opener(ProxyHandler({})).open(Request(f"http://{address.netloc}{path}", body, headers), timeout=60).read()

            assert b"<script" in send("/")
            question = {"request": {"command": "solve", "position": "delete_nim(9,6)"}}
            assert b'"value":4' in send("/api/ask", json.dumps(question).encode())
        finally:
            server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        Path(empty, "own.py").write_text(RULES)
        try_commands(sys.argv[1:], empty)
        try_explorer(sys.argv[1:], empty)
    print("solve, prove and explore work")
