#!/usr/bin/env bash
# build.sh OUT_DIR [12|13]: builds mocks of NVIDIA's libraries, under that CUDA version's names.
# They compute on the CPU and abort on misuse, so that the real JCuda can be tested without a GPU.
set -euo pipefail
source_directory=$(cd "$(dirname "$0")" && pwd)
output_directory=$1
major_version=${2:-12}
mkdir -p "$output_directory"

build_library() { # soname, then sources and flags
  echo "$1 { global: *; };" >"$output_directory/versions.map"
  g++ -O2 -Wall -Werror -shared -fPIC -o "$output_directory/$1" \
    -Wl,-soname,"$1",--version-script,"$output_directory/versions.map" "${@:2}"
}
g++ -O2 -Wall -Werror -shared -fPIC -o "$output_directory/libcuda.so.1" \
  -Wl,-soname,libcuda.so.1 "$source_directory/driver.cpp" -ldl
build_library "libcublas.so.$major_version" -O3 "$source_directory/blas.cpp" "$output_directory/libcuda.so.1"
build_library "libcusolver.so.$((major_version - 1))" -O3 "$source_directory/solver.cpp" \
  "$output_directory/libcuda.so.1"
build_library "libcusolverMg.so.$((major_version - 1))" -xc++ /dev/null
build_library "libnvrtc.so.$major_version" "$source_directory/nvrtc.cpp" -ldl
rm "$output_directory/versions.map"
