#!/usr/bin/env bash
# Builds target/countersign-VERSION-PLATFORM.tar.gz for this machine, and its SHA-256.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked --bin countersign
target=${CARGO_TARGET_DIR:-target}
program=$target/release/countersign
name=$("$program" --version | tr ' ' -)-$(rustc --print host-tuple)

staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
mkdir "$staged/$name"
cp -R "$program" LICENSE NOTICE README.md docs deploy/countersign.service "$staged/$name"
tar -czf "$target/$name.tar.gz" -C "$staged" "$name"
(cd "$target" && shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$target/$name.tar.gz"
