#!/usr/bin/env bash
# Puts the programs that check deploy/ in .cache/deploy-tools/bin, once for each version of this file.
set -euo pipefail
script="$(realpath "$0")"
tools="$(realpath -m "$(dirname "$script")/../../.cache/deploy-tools")"
cmp -s "$script" "$tools/installed-by" && exit 0

for program in micromamba apt-get; do
  if ! command -v "$program" >/dev/null; then
    echo "The checks of deploy/ need $program on the PATH: their tools come from conda-forge and Debian or Ubuntu." >&2
    exit 1
  fi
done

echo 'Installing the tools that check deploy/…' >&2
rm -rf "$tools"
micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
  kubernetes-helm=4 kubernetes-client=1.34 kubernetes-server=1.34 etcd docker-compose actionlint caddy=2

# conda-forge has no promtool. Unpacking the system's package needs no root and starts no service.
mkdir -p "$tools/apt/lists/partial"
cd "$tools/apt"
apt=(-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
apt-get "${apt[@]}" -qq update
# Newer releases have promtool in a package of its own.
apt-cache "${apt[@]}" search --names-only '^prom(etheus|tool)$' | cut -d' ' -f1 | xargs apt-get "${apt[@]}" -qq download
for package in *.deb; do dpkg-deb --extract "$package" .; done
mv usr/bin/prometheus usr/bin/promtool ../bin/
cd ..
rm -rf apt
cp "$script" installed-by
