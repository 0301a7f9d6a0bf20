#!/usr/bin/env bash
# run.sh [contract] [check] [speed]: runs these steps of the bundle, or all three, on the GPU.
# Each has a timeout, so that together they end within eight minutes.
set -u
shopt -s nullglob
cd "$(dirname "$0")"
export JAVA_HOME=$PWD/java

# CUDA's libraries come from the toolkit, or else with PyTorch. The shims come last, so that a real
# CUDA 12 is preferred.
packages=$(python3 -c 'import site; print(site.getsitepackages()[0])')
printf -v libraries '%s:' ${LD_LIBRARY_PATH:+"$LD_LIBRARY_PATH"} /usr/local/cuda/lib64 "$packages"/nvidia/*/lib
ulmus_libraries=$libraries$PWD/shims

# Only Ulmus gets that path: PyTorch must still load its own libraries.
rm -f ulmus
printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$ulmus_libraries" "$PWD/bin/ulmus" >ulmus
chmod +x ulmus
./ulmus plugins | grep -A2 ' cuda '

status=0
for step in ${@:-contract check speed}; do
  echo "== $step"
  case $step in
    contract)
      LD_LIBRARY_PATH=$ulmus_libraries timeout 120 java/bin/java --enable-native-access=ALL-UNNAMED \
        -Dulmus.cudaIsInstalled=true -cp 'tests:tests/*:lib/*:plugins/*' org.junit.platform.console.ConsoleLauncher \
        execute --disable-banner --details=summary --fail-if-no-tests \
        -c org.ulmus.cuda.CudaBackendTest -c org.ulmus.cuda.PipelinesTest
      ;;
    check) timeout "${CHECK_SECONDS:-150}" python3 suite/check linear train --set device=cuda ;;
    speed) timeout 190 python3 suite/speed --device cuda --python python3 ;;
    *) echo "error: '$step' is not one of contract, check and speed." >&2 && false ;;
  esac || status=1
done
exit $status
