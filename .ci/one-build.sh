#!/usr/bin/env bash
# Fails if `cargo test` would compile again a library that `cargo run` has built. Compiles nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each package with its features. One that macros or build scripts use too may have two lines.
packages() {
    cargo tree --locked --edges "$1" --prefix none --format '{p} [{f}]' | sed 's/ (\*)$//' | sort -u
}

program=$(packages normal,build)
tests=$(packages normal,build,dev)
# Both directions count: a set of features that the tests replace, and one that they add beside it.
differences=$(
    comm -3 <(echo "$program") <(echo "$tests") |
        awk 'NR == FNR { built[$1, $2]; next } ($1, $2) in built' <(echo "$program") -
)
if [[ $differences ]]; then
    echo "The tests (indented) want other features than the program does." >&2
    echo "Ask for them in crates/one-build/Cargo.toml." >&2
    echo "$differences" >&2
    exit 1
fi
