#!/bin/bash
# portable.sh OUTPUT_DIR: builds the command and the wheel for any Linux with glibc 2.28 or later, such
# as RHEL 8, and leaves them there with the notices of the libraries inside them.
set -euo pipefail
mkdir -p "$1"
output=$(realpath "$1")
cd "$(dirname "$0")/.."
# shellcheck source=tools/build.sh
source tools/build.sh
# shellcheck source=tools/conda.sh
source tools/conda.sh

prefix=$(conda_environment portable)
compilers=$prefix/bin/$(uname -m)-conda-linux-gnu
build="build-portable"

# conda-forge has no static pugixml or Boost.Context, so the libraries are the system's. Their headers
# come after the sysroot's, and the shared libraries that go unused may need a newer glibc.
multiarch=$(gcc -print-multiarch)
headers="-idirafter /usr/include -idirafter /usr/include/$multiarch"
unused=-Wl,--allow-shlib-undefined
CC=$compilers-gcc CXX=$compilers-g++ configure release -B $build -DRANKFIT_WITH_MPI=OFF \
  -DCMAKE_CXX_FLAGS="$headers" -DCMAKE_LIBRARY_ARCHITECTURE="$multiarch" \
  -DCMAKE_EXE_LINKER_FLAGS=$unused -DCMAKE_MODULE_LINKER_FLAGS=$unused
cmake --build $build --parallel "$jobs" --target rankfit_python

# conda-forge's compiler would have them look for libraries in its own folder.
find $build/python -type f \( -name 'rankfit*' -o -name '*.so' \) \
  -exec "$prefix/bin/patchelf" --remove-rpath {} +

{
  echo "rankfit's binaries contain parts of these libraries, and of Boost, whose licence asks for no notice."
  for package in libcereal-dev libcli11-dev libfmt-dev libhwloc-dev libpugixml-dev libyaml-cpp-dev \
    nlohmann-json3-dev; do
    printf '\n== %s\n\n' $package
    cat /usr/share/doc/$package/copyright
  done
  printf '\n== libstdc++ and libgcc, under the GPL version 3 with this exception\n\n'
  cat "$prefix/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION"
} >$build/NOTICES.txt

wheel=$(tools/wheel.sh $build $build/wheel)
rm -f "$output"/rankfit_hpc-*.whl
PATH=$prefix/bin:$PATH auditwheel repair --plat "manylinux_2_28_$(uname -m)" --only-plat \
  --wheel-dir "$output" "$wheel" &>$build/auditwheel.log || { cat $build/auditwheel.log >&2 && exit 1; }
cp $build/python/bin/rankfit $build/NOTICES.txt "$output"
ls "$output"/{NOTICES.txt,rankfit,rankfit_hpc-*.whl}
