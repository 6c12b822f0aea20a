# Builds every platform's binary and packs them. A tag also drafts a release.
name: release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since the binary needs the glibc that built it.
          - { platform: linux-x64, runner: ubuntu-22.04, binary: cellar }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm, binary: cellar }
          - { platform: darwin-x64, runner: macos-15-intel, binary: cellar }
          - { platform: darwin-arm64, runner: macos-15, binary: cellar }
          - { platform: win32-x64, runner: windows-2025, binary: cellar.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - name: Keep line endings, so that the patches to Boa apply
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown
          rustup default stable
      - run: cargo xtask dist
      - name: Check that a closure outlives its process and a runaway loop
        env:
          CELLAR_HOME: ${{ runner.temp }}/cellar
        run: |
          dist/cellar run --session check -e 'const next = (n => () => ++n)(0); next()'
          dist/cellar run --session check --timeout-ms 500 -e 'next(); for (;;);' || test $? = 1
          test "$(dist/cellar run --session check -e 'next()')" = 2
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/${{ matrix.binary }}
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: matrix.platform == 'linux-x64'
        with:
          name: components
          path: dist/*.wasm
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version dsh-plugin/package.json)"
      - uses: actions/download-artifact@v5
        with:
          path: built
      - run: npm ci
      - run: npm run pack -- --release built release
      - name: Add the components and the lone binaries
        run: |
          mv built/components/*.wasm release
          chmod +x built/*/cellar
          for binary in built/*/cellar*; do
            folder=$(dirname "$binary")
            tar -czf "release/cellar-$(basename "$folder").tar.gz" LICENSE -C "$folder" "$(basename "$binary")"
          done
          (cd release && sha256sum -- * > ../SHA256SUMS)
          mv SHA256SUMS release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes release/*
