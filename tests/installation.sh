#!/usr/bin/env bash
# Builds and runs the C and CMake examples on an installation: tests/installation.sh PREFIX
set -euo pipefail
prefix=$(realpath "$1")
examples=$(realpath "$(dirname "$0")/../examples")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Fails unless standard input holds this text.
expect() {
    local text
    text=$(cat)
    [[ $text == *"$1"* ]] || { printf 'expected "%s" in:\n%s\n' "$1" "$text" >&2; exit 1; }
}

# Only the API is exposed, and no LLVM is needed.
exposed() { nm --defined-only --extern-only --format=just-symbols "$@" | grep -v '^$\|:$'; }
if { exposed -D "$prefix/lib/libhlslc.so"; exposed "$prefix/lib/libhlslc.a"; } | grep -v '^hlslc_' ||
    exposed -D "$prefix/lib/libdxcompiler.so" | grep -i llvm ||
    readelf -d "$prefix"/bin/* "$prefix"/lib/*.so | grep -i 'NEEDED.*llvm'; then
    echo "the installation exposes or needs the above" >&2
    exit 1
fi

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
read -ra shared < <(pkg-config --cflags --libs hlslc)
read -ra static < <(pkg-config --cflags --libs --static hlslc)
cc -std=c99 -Wall -Wextra -Werror "$examples/c/main.c" "${shared[@]}" -Wl,-rpath,"$prefix/lib" -o shared
cc "$examples/c/main.c" "${static[@]/#-lhlslc/-l:libhlslc.a}" -o static
for program in ./shared ./static; do
    $program | expect "read color.hlsli, and made SPIR-V that starts with 0x7230203"
    $program | expect '"name": "color"'
    $program | expect "line 2 of flat.hlsl: use of undeclared identifier 'color'"
done
cc -std=c99 -Wall -Wextra -Werror "$examples/c/run.c" "${static[@]/#-lhlslc/-l:libhlslc.a}" -o run
./run | expect "the values are 5.5 and 4.5"
./run | expect "depth.hlsl:10:5: error: a write to 'Values' is out of bounds"

cp -r "$examples/cmake" "my game"
cmake -G Ninja -S "my game" -B build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
rebuilt() { echo "[$(ninja -C build | sed -n 's/.*Compiling shader //p' | sort | xargs)]"; }
rebuilt | expect "[clear.dxil mesh.dxil sky.spv]"
build/game | expect "the camera takes 76 bytes, and its position is at 64"
rebuilt | expect "[]"
sed -i 's/float3 position/float near; float far; float3 position/' "my game/shaders/camera.hlsli"
rebuilt | expect "[mesh.dxil sky.spv]"
build/game | expect "the camera takes 92 bytes, and its position is at 80"
echo "the installation works"
