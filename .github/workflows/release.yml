# Tests on Linux, macOS and Windows, and builds the wheels and the programs. It publishes nothing: its files are the artifacts of the run.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default stable
      - run: cargo test --locked --no-fail-fast

  build:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default stable
      - name: Build the program
        run: |
          cargo install --locked --path crates/grundy --root program
          cp LICENSE-* program/bin
          mkdir dist
          tar -czf "dist/grundy-$TARGET.tar.gz" -C program/bin .
      - name: Build the wheel
        run: |
          pip install 'maturin[zig]>=1.9,<2'
          if [ "$RUNNER_OS" = Linux ]; then set -- --zig --compatibility manylinux_2_17; fi
          maturin build --release --out dist "$@"
      - name: Build the source distribution
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: maturin sdist --out dist
      - name: Try the program and the wheel outside the checkout
        run: |
          python python/tests/try_installed.py "$GITHUB_WORKSPACE/program/bin/grundy"
          pip install dist/*.whl
          python python/tests/try_installed.py grundy
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
