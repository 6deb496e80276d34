# shellcheck shell=bash
# Sourced by the scripts: finds or installs what they need. Tools go in a per-user cache that clones share.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
cache="${XDG_CACHE_HOME:-$HOME/.cache}/tilescope"
export TRUNK_SKIP_VERSION_CHECK=true

has() { command -v "$1" >/dev/null; }

missing() {
  echo "tilescope needs $1" >&2
  exit 1
}

has_wasm_target() {
  has rustc && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null)" ]
}

# from_conda FOLDER PACKAGE...
from_conda() {
  local folder="$cache/$1"
  shift
  if [ ! -e "$folder/.complete" ]; then
    rm -rf "$folder"
    micromamba create -y -q -p "$folder" -c conda-forge "$@" >&2
    touch "$folder/.complete"
  fi
  PATH="$folder/bin:$PATH"
}

# from_cargo PROGRAM CRATE VERSION
from_cargo() {
  local folder="$cache/$1-$3"
  [ -x "$folder/bin/$1" ] || cargo install --locked "$2" --version "$3" --bin "$1" --root "$folder"
  PATH="$folder/bin:$PATH"
}

# from_apt PROGRAM PACKAGE...
from_apt() {
  local program="$1"
  shift
  has "$program" && return
  { has apt-get && [ "$(id -u)" = 0 ]; } || missing "$program on the PATH. On Debian: sudo apt-get install $*"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

need_site_tools() {
  if ! has_wasm_target || ! has trunk; then
    if has micromamba; then
      from_conda conda rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 trunk=0.21 binaryen
    elif ! has_wasm_target; then
      has rustup || missing "Rust with its wasm32 target. Install rustup from https://rustup.rs, or micromamba."
      rustup target add wasm32-unknown-unknown
    fi
  fi
  has trunk || from_cargo trunk trunk 0.21.14
  local version
  version="$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)"
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] || from_cargo wasm-bindgen wasm-bindgen-cli "$version"
}

need_browser_tools() {
  has npm || missing "Node.js 20 or later, with npm."
  has python3 || missing "Python 3, to serve the built site and to open exported arrays in NumPy."
  if [ -z "${TILESCOPE_CHROMIUM:-}" ]; then
    has chromium-browser || has google-chrome || from_apt chromium chromium fonts-liberation
    TILESCOPE_CHROMIUM="$(command -v chromium || command -v chromium-browser || command -v google-chrome)"
  fi
  export TILESCOPE_CHROMIUM
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}

# Unpacks the site's archive at a sub-path of target/host, beside speedscope.
host_site() {
  scripts/pack >/dev/null
  rm -rf target/host
  mkdir -p target/host/some/sub.js
  tar -C target/host/some/sub.js -xzf target/tilescope-site.tar.gz
  cp -R node_modules/speedscope/dist/release target/host/speedscope
}

# The real programs that read tilescope's exports.
need_readers() {
  from_apt rsvg-convert librsvg2-bin
  from_apt dot graphviz
  export PYTHONPATH="$cache/python${PYTHONPATH:+:$PYTHONPATH}"
  python3 -c "import numpy" 2>/dev/null || python3 -m pip install -q --target "$cache/python" numpy
}
