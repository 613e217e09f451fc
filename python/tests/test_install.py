"""Each way to install, from a copy of the repository, gives what it should outside that."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
TRY = [sys.executable, Path(__file__).with_name("try_installed.py")]


def run(*words, folder, **more):
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    settings["CARGO_TARGET_DIR"] = str(ROOT / "target/install")
    ran = subprocess.run(words, cwd=folder, env=settings | more, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", folder=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name, follow_symlinks=False)
    for words in [["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "All"]]:
        run("git", *words, folder=folder)
    return folder


def distribution(kind, source, folder):
    """A wheel or a source distribution, made as the release makes it."""
    run(sys.executable, "-m", "venv", "maker", folder=folder)
    run(folder / "maker/bin/pip", "install", "maturin[zig]>=1.9,<2", folder=folder)
    old_linux = ["--zig", "--compatibility", "manylinux_2_17"] * (sys.platform == "linux")
    words = ["build", "--release", *old_linux] if kind == "wheel" else ["sdist"]
    run("maturin", *words, "--out", folder / "dist", folder=source, PATH=f"{folder}/maker/bin:{os.environ['PATH']}")
    [made] = folder.glob("dist/grundy-*-cp311-abi3-*.whl" if kind == "wheel" else "dist/grundy-*.tar.gz")
    return made


@pytest.mark.parametrize("way", ["folder", "wheel", "sdist", "git"])
def test_pip_gives_the_package_and_the_program(way, source, tmp_path):
    run(sys.executable, "-m", "venv", "home", folder=tmp_path)
    tools, target = tmp_path / "home/bin", f"git+{source.as_uri()}" if way == "git" else source
    if way in ("wheel", "sdist"):
        target = distribution(way, source, tmp_path)
    run(tools / "pip", "install", target, folder=tmp_path)
    assert run(tools / "python", "-c", "import grundy; print(grundy.table(grundy.kayles, range(5)))", folder=tmp_path) == "[0 1 2 3 1]\n"
    run(*TRY, tools / "grundy", folder=tmp_path)
    assert {"py.typed", "_games.pyi"} <= {path.name for path in tmp_path.glob("home/lib/*/site-packages/grundy/*")}
    refused = subprocess.run([tools / "grundy", "solve", "nim(1)", "--cluster", "local"], capture_output=True, text=True, env={})
    assert refused.returncode == 2 and "grundy[cluster]" in refused.stderr


def test_cargo_gives_the_program(source, tmp_path):
    run("cargo", "install", "--locked", "--git", source.as_uri(), "--root", tmp_path, folder=tmp_path)
    assert "work" in run(*TRY, tmp_path / "bin/grundy", folder=tmp_path)
