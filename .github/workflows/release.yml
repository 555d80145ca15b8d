name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      # Laboratory computers often lack the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: cargo test --locked
      - name: Build and try the binary
        run: |
          cargo build --locked --release --bin filmfit
          target/release/filmfit demo
          mkdir dist
          tar -czf "dist/filmfit-${{ matrix.target }}.tar.gz" README.md LICENSE-MIT LICENSE-APACHE -C target/release "filmfit${{ matrix.suffix }}"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist --target-dir target-wheel
          manylinux: auto
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -m filmfit demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "filmfit $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
