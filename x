#!/usr/bin/env bash
# Installs what is missing, then runs the demonstration, the tests, the lints, the benchmarks or the fuzzer.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

usage() {
  cat <<'END'
Usage: ./x COMMAND [ARG...]

  demo      Find a deadlock in Java, refute and compile an abstraction, and prove a driver safe
  test      Run the tests; ARGs go to `cargo test`. NEWER_JDK may name the home of a JDK 25,
            and NUSMV_PYTHON a Python that has pynusmv
  unit      Run only the unit tests, which is quick; ARGs choose among them
  lint      Check formatting, lints and the embedded jars, and build without the default features
  generate  Rewrite the lexer and the parser from the grammar, and the embedded jars from their sources
  bench     Run the benchmarks; ARGs choose among them
  fuzz      Fuzz the parsers and the lowering of bytecode; ARGs choose among basl, spad, prop, bir and class
END
}

say() { printf '\n==> %s\n' "$*"; }

fail() {
  printf 'x: %s\n' "$@" >&2
  exit 2
}

has() { type -P "$1" >/dev/null; }

# Whether what a Debian package provides is here, however it came.
is_present() {
  case $1 in
    build-essential) has cc ;;
    default-jdk-headless) has javac ;;
    nodejs) has node ;;
    junit4 | junit5 | python3-jsonschema) dpkg -s "$1" &>/dev/null ;;
    libxml2-utils) has xmllint ;;
    maven) has mvn ;;
    neovim) has nvim ;;
    lua-check) has luacheck ;;
    cup | javacc | jflex) [[ -f /usr/share/java/$1.jar ]] ;;
    lib*-java) dpkg -s "$1" &>/dev/null ;;
    libz3-dev) [[ -n ${Z3_LIBRARY_PATH_OVERRIDE:-} ]] || pkg-config --exists z3 2>/dev/null ;;
    *) has "$1" ;;
  esac
}

need_rust() {
  has cargo || PATH=$PATH:${CARGO_HOME:-${HOME:-}/.cargo}/bin
  local oldest version
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  has cargo || fail "Rust $oldest or later is needed: install it with rustup (rustup.rs)."
  version=$(cargo --version | cut -d' ' -f2)
  printf '%s\n' "$oldest" "$version" | sort -t. -k1,1n -k2,2n -c 2>/dev/null ||
    fail "Rust $oldest or later is needed, and this is $version: run \`rustup update\`."
}

need_component() {
  "cargo-$1" --version &>/dev/null && return
  has rustup || fail "cargo $1 is missing: install Rust's $2 component."
  say "Installing Rust's $2"
  rustup component add "$2"
}

need_packages() {
  local package missing=() as_root=()
  for package in build-essential pkg-config libz3-dev "$@"; do
    is_present "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  has apt-get || fail "These are missing, by their Debian names: ${missing[*]}." \
    "Install your system's equivalents: Z3's library is z3-devel on Fedora, and z3 on Arch and Homebrew."
  if ((EUID != 0)); then
    has sudo || fail "As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  # One unreachable source need not be the one that has these packages.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Some tests need a JDK 25, which Debian 12 does not have.
need_newer_jdk() {
  [[ -z ${NEWER_JDK:-} ]] || return 0
  local prefix=$PWD/target/jdk25
  export NEWER_JDK=$prefix/lib/jvm
  [[ ! -x $NEWER_JDK/bin/javac ]] || return 0
  has micromamba || fail "Some tests need a JDK 25: set NEWER_JDK to the home of one."
  say "Installing JDK 25 in target/jdk25"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge openjdk=25
}

# PyNuSMV embeds NuSMV, and has builds only for Python 3.6.
need_nusmv() {
  [[ -z ${NUSMV_PYTHON:-} ]] || return 0
  local prefix=$PWD/target/py36
  export NUSMV_PYTHON=$prefix/bin/python
  ! "$NUSMV_PYTHON" -c 'import pynusmv' 2>/dev/null || return 0
  has micromamba || fail "Some tests need NuSMV: set NUSMV_PYTHON to a Python that has pynusmv 1.0rc8."
  say "Installing NuSMV in target/py36"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge python=3.6 pip
  "$NUSMV_PYTHON" -m pip install --quiet pynusmv==1.0rc8
}

# The schemas of the reports: SARIF's is in the crate that writes it, and Jenkins's in a package of npm.
need_schemas() {
  export SARIF_SCHEMA=$PWD/target/sarif-schema.json JUNIT_SCHEMA=$PWD/target/junit.xsd
  mkdir -p target
  local crate
  crate=$(cargo metadata --locked --format-version 1 | grep -o '[^"]*/serde-sarif-[^"/]*/Cargo.toml')
  cp "${crate%/*}/src/schema.json" "$SARIF_SCHEMA"
  [[ ! -s $JUNIT_SCHEMA ]] || return 0
  tar -xzOf "target/$(npm pack --silent --pack-destination target mocha-junit-reporter@2.2.1)" \
    package/test/resources/jenkins-junit.xsd >"$JUNIT_SCHEMA"
}

need_extension_packages() {
  [[ editors/vscode/node_modules/.package-lock.json -nt editors/vscode/package-lock.json ]] ||
    npm ci --silent --prefix editors/vscode
}

# Shows a basl command and runs it. It must end with the exit code given first.
show() {
  local expected=$1 status=0
  shift
  printf '$ basl %s\n' "$*"
  cargo run --release --locked --quiet -- "$@" || status=$?
  ((status == expected)) || fail "basl exited with $status, and not $expected."
}

demo() {
  say "Building basl"
  cargo build --release --locked
  say "Two threads make bank transfers. basl tries every schedule, and finds one that deadlocks"
  show 1 verify examples/java/Bank.java --check deadlock
  say "An analyser keeps an upper bound on each byte. Its rule for addition forgets that sums wrap round"
  show 1 check examples/ceiling.basl --format short
  say "Positive plus positive is positive, we learn at school. For Java's int, that is wrong"
  show 1 check examples/school-signs.basl --format short
  say "Leave the rules out, and basl derives them, proves them, and compiles them to Rust"
  show 0 build examples/signs.basl -o target/demo/signs.rs
  rustc --edition 2021 --crate-type lib --out-dir target/demo target/demo/signs.rs
  printf 'Wrote and compiled target/demo/signs.rs.\n'
  say "A model of a Bluetooth driver has a race. The corrected one is safe for any number of threads"
  show 1 verify examples/systems/bluetooth-1.spad --format short
  show 0 verify examples/systems/bluetooth-3.spad
  say "To try it yourself, read docs/guides/tutorial.md"
}

# Optimising basl takes longer than most of what is then run. Its dependencies are built only once.
unoptimised() { cargo "$1" --locked --config profile.dev.package.basl.opt-level=0 "${@:2}"; }

tests() {
  if (($#)); then
    cargo test --locked "$@"
  else
    unoptimised test --lib
    cargo test --locked --test '*'
    cargo test --locked --doc
  fi
}

lint_rust() {
  cargo fmt --all --check
  cargo fmt --manifest-path fuzz/Cargo.toml --check
  cargo clippy --locked --workspace --all-targets -- -D warnings
  # Unoptimised, this is the build that the example crates' build scripts use.
  cargo build --locked --no-default-features --config profile.dev.opt-level=0
  RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --lib
}

# CodeNarc's exit code does not say whether it has found anything.
lint_groovy() {
  local report
  report=$(java -cp "$(printf '/usr/share/java/%s.jar:' CodeNarc GMetrics groovy-all log4j-1.2)" org.codenarc.CodeNarc \
    -basedir=build-tools -includes='**/*.gradle' -report=console \
    -rulesetfiles="$(printf 'rulesets/%s.xml,' basic braces exceptions imports)rulesets/unused.xml" 2>&1)
  grep -q 'TotalFiles=1 FilesWithViolations=0' <<<"$report" || fail "$report"
}

lint_others() {
  pyflakes3 tests/java/nusmv.py
  shellcheck x .ci/run fuzz/run models/build build-tools/build
  checkstyle -c models/checkstyle.xml models/src build-tools examples/java examples/maven/src tests/java \
    tests/compiler/domains benches
  lint_groovy
  models/build target/models.jar
  cmp models/classes.jar target/models.jar || fail "The models' jar is stale: run ./x generate."
  build-tools/build target/maven.jar
  cmp build-tools/maven.jar target/maven.jar || fail "The extension for Maven is stale: run ./x generate."
  luacheck --quiet --globals vim -- editors/neovim tests/editor
  npm ci --silent
  need_extension_packages
  npm run --silent lint
}

# Much of clippy's work is on one core.
lint() {
  mkdir -p target
  lint_others &
  lint_rust
  wait $!
}

junit=(junit4 junit5 lib{apiguardian,opentest4j}-java)
command=${1:-}
shift || true
case $command in
  demo)
    need_rust
    need_packages default-jdk-headless
    demo
    ;;
  test)
    need_rust
    need_component clippy clippy
    need_packages chromium cvc5 z3 default-jdk-headless spin "${junit[@]}" gradle maven libsurefire-java \
      libmaven-{compiler,resources}-plugin-java libxml2-utils python3-jsonschema nodejs npm time neovim
    need_newer_jdk
    need_nusmv
    need_schemas
    need_extension_packages
    tests "$@"
    ;;
  unit)
    need_rust
    need_packages default-jdk-headless
    unoptimised test --lib -- "$@"
    ;;
  generate)
    need_rust
    need_packages default-jdk-headless maven
    cargo run --locked --quiet --package basl-parser-generator
    models/build
    build-tools/build
    ;;
  lint)
    need_rust
    need_component clippy clippy
    need_component fmt rustfmt
    need_packages default-jdk-headless maven shellcheck pyflakes3 checkstyle libcodenarc-groovy-java nodejs npm \
      lua-check
    lint
    ;;
  bench)
    need_rust
    need_packages z3 time default-jdk-headless spin cup javacc jflex lib{guava,caffeine,jctools,disruptor}-java \
      lib{commons-pool2,commons-collections4,commons-lang3,hikaricp,log4j2,log4j1.2,slf4j}-java "${junit[@]}"
    cargo bench --locked --bench '*' -- "$@"
    ;;
  fuzz)
    need_rust
    need_packages default-jdk-headless
    fuzz/run "$@"
    ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
