# shellcheck shell=bash
# Sourced by the scripts: finds or installs what they need. Tools go in a per-user cache that clones share.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
cache="${XDG_CACHE_HOME:-$HOME/.cache}/tilescope"
export TRUNK_SKIP_VERSION_CHECK=true

has() { command -v "$1" >/dev/null; }

say() { echo "tilescope: $*" >&2; }

missing() {
  say "needs $1"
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
    say "installing $* from conda-forge, once"
    rm -rf "$folder"
    micromamba create -y -q -p "$folder" -c conda-forge "$@" >&2
    touch "$folder/.complete"
  fi
  PATH="$folder/bin:$PATH"
}

# The makers' names for this machine, most likely first.
release_targets() {
  local processor
  processor="$(uname -m | sed s/arm64/aarch64/)"
  case "$(uname -s)" in
    Linux) echo "$processor-unknown-linux-musl" "$processor-unknown-linux-gnu" ;;
    Darwin) echo "$processor-apple-darwin" ;;
  esac
}

# from_release PROGRAM FOLDER ADDRESS. The address lacks its last part, which names the machine.
from_release() {
  local program="$1" unpacked="$2/unpacked" target found
  for target in $(release_targets); do
    rm -rf "$unpacked"
    mkdir -p "$unpacked" "$2/bin"
    curl -fsL --connect-timeout 5 "$3-$target.tar.gz" 2>/dev/null | tar -C "$unpacked" -xzf - 2>/dev/null || continue
    found="$(find "$unpacked" -type f -name "$program")"
    "$found" --version >/dev/null 2>&1 && mv "$found" "$2/bin" && break
  done
  rm -rf "$unpacked"
  [ -x "$2/bin/$program" ]
}

# from_makers PROGRAM CRATE VERSION RELEASE. It is their own build if that can be had, and is otherwise compiled.
from_makers() {
  local folder="$cache/$1-$3"
  if [ ! -x "$folder/bin/$1" ]; then
    say "fetching $1 $3, once"
    if ! from_release "$1" "$folder" "${TILESCOPE_RELEASES:-https://github.com}/$4"; then
      say "no build of $1 could be fetched, so it is being compiled, which takes a minute or more"
      # It runs for only a second or two, so optimising it would cost far more than it saves.
      CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug "$2" --version "$3" --bin "$1" --root "$folder"
    fi
  fi
  PATH="$folder/bin:$PATH"
}

# from_system PROGRAM HOMEBREW_PACKAGE DEBIAN_PACKAGE...
from_system() {
  local program="$1" formula="$2"
  shift 2
  has "$program" && return
  [ "$(uname -s)" != Darwin ] || missing "$program on the PATH: brew install $formula"
  { has apt-get && [ "$(id -u)" = 0 ]; } || missing "$program on the PATH. On Debian: sudo apt-get install $*"
  say "installing $*"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# Trunk.toml asks for the same.
has_trunk() { [[ "$(trunk --version 2>/dev/null)" =~ ^trunk\ 0\.21\.(1[4-9]|[2-9][0-9]) ]]; }

need_site_tools() {
  if ! has_wasm_target || ! has_trunk; then
    if has micromamba; then
      from_conda conda rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 trunk=0.21.14 binaryen
    elif ! has_wasm_target; then
      has rustup || missing "Rust with its wasm32 target. Install rustup from https://rustup.rs, or micromamba."
      rustup target add wasm32-unknown-unknown
    fi
  fi
  has_trunk || from_makers trunk trunk 0.21.14 trunk-rs/trunk/releases/download/v0.21.14/trunk
  local version
  version="$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)"
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    from_makers wasm-bindgen wasm-bindgen-cli "$version" \
      "wasm-bindgen/wasm-bindgen/releases/download/$version/wasm-bindgen-$version"
}

# Trunk runs any wasm-opt on the PATH, and an old one fails. Told a version, it fetches that instead.
need_release_tools() {
  need_site_tools
  local least=121 version
  version="$(wasm-opt --version 2>/dev/null | awk '{print $3}' || true)"
  if [ "${version:-0}" -ge "$least" ]; then
    return
  elif has micromamba; then
    from_conda binaryen "binaryen>=$least"
  else
    export TRUNK_TOOLS_WASM_OPT=version_123
  fi
}

need_browser_tools() {
  has npm || missing "Node.js 20 or later, with npm."
  has python3 || missing "Python 3, to serve the built site and to open exported arrays in NumPy."
  if [ -z "${TILESCOPE_CHROMIUM:-}" ]; then
    has chromium-browser || has google-chrome || from_system chromium chromium chromium fonts-liberation
    TILESCOPE_CHROMIUM="$(command -v chromium || command -v chromium-browser || command -v google-chrome)"
  fi
  export TILESCOPE_CHROMIUM
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}

need_firefox() {
  if [ -z "${TILESCOPE_FIREFOX:-}" ]; then
    has firefox-esr || from_system firefox firefox firefox-esr
    TILESCOPE_FIREFOX="$(command -v firefox-esr || command -v firefox)"
  fi
  export TILESCOPE_FIREFOX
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
  from_system rsvg-convert librsvg librsvg2-bin
  from_system dot graphviz graphviz
  from_system pdftotext poppler poppler-utils
  export PYTHONPATH="$cache/python${PYTHONPATH:+:$PYTHONPATH}"
  python3 -c "import numpy, PIL" 2>/dev/null || python3 -m pip install -q --upgrade --target "$cache/python" numpy pillow
}
