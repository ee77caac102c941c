name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: cargo-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('Cargo.lock') }}
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7 && echo "$HOME/go/bin" >> "$GITHUB_PATH"
      - run: .ci/run

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: mkdir query-skillcensus && cp web/assets/SKILL.md query-skillcensus
      - uses: ./
        with:
          skills: query-skillcensus
          fail-on: warning

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      # With the schedule off, nothing is scanned.
      - run: printf 'POSTGRES_PASSWORD=%s\nSKILLCENSUS_SCHEDULE=off\n' "$(openssl rand -hex 24)" > .env
      - run: docker compose up --build --wait
      - run: curl --fail http://127.0.0.1:8080/healthz

  archive:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    runs-on: ubuntu-24.04
    # The oldest Debian that we support, because a binary needs at least the C library that it was built against.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: apt-get update && apt-get install --yes postgresql
      - run: .ci/package
      - run: .ci/try-archive target/dist/*.tar.gz
      - uses: actions/upload-artifact@v7
        with:
          name: release-archive
          path: target/dist/
