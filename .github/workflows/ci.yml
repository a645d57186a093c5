name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: cargo +1.95 fmt --check
      - run: cargo +1.95 clippy --all-targets --all-features -- -D warnings
        if: runner.os == 'Linux'
      - run: cargo +1.95 test --locked

  binary:
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin, flags: "" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }}
      - run: cargo +1.95 build --release --locked --target ${{ matrix.target }}
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - uses: actions/upload-artifact@v4
        with:
          name: defgen-${{ matrix.target }}
          path: |
            target/${{ matrix.target }}/release/defgen
            target/${{ matrix.target }}/release/defgen.exe
