#!/usr/bin/env bash
# Builds countersign-VERSION-TARGET.tar.gz for this machine, with its SHA-256 beside it, in Cargo's
# target directory. macOS is untested.
set -euo pipefail
cd "$(dirname "$0")/.."

# With the whole workspace's features, so that it shares a build with the benchmark.
cargo build --profile dist --locked --bin countersign
target=${CARGO_TARGET_DIR:-target}
program=$target/dist/countersign
name=$("$program" --version | tr ' ' -)-$(rustc --print host-tuple)

staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT
root=$staged/$name
mkdir -p "$root"/{completions,deploy}
cp -R "$program" LICENSE NOTICE README.md ARCHITECTURE.md docs "$root"
cp crates/paper/fonts/OFL.txt "$root"
cp deploy/countersign.service "$root/deploy"
"$program" completions bash >"$root/completions/countersign.bash"
"$program" completions fish >"$root/completions/countersign.fish"
"$program" completions zsh >"$root/completions/_countersign"

tar -czf "$target/$name.tar.gz" -C "$staged" "$name"
(cd "$target" && shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$target/$name.tar.gz"
