# Installs Debian packages. The other scripts source this file.

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# The packages that building needs.
build_packages=(g++ llvm-22-dev libpolly-22-dev libzstd-dev zlib1g-dev libxml2-dev)

# Installs those of the named packages that are missing, or says which they are.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "note: this is not Debian, so assuming that it has the equivalents of: $*" >&2
        return
    fi
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || echo "warning: cannot update the package lists" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
        fail "cannot install these Debian packages: ${missing[*]}"
}

command -v cargo >/dev/null || fail "Rust is missing: install 1.95 or later with rustup"
target=${CARGO_TARGET_DIR:-$PWD/target}
