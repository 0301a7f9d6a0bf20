#!/usr/bin/env bash
# bundle.sh SUITE_DIR OUT.tar.xz: packs all that a Linux GPU machine with no Java and no network
# needs to test and time the CUDA backend. SUITE_DIR is an external acceptance suite that contains
# check, speed, baseline.py, problems/linear and problems/train.
# JAVA_HOME must be a JDK 25 or later, whose runtime is trimmed and packed.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
suite=$(cd "$1" && pwd)
out=$(realpath -m "$2")
draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT
bundle=$draft/ulmus-gpu
mkdir -p "$bundle"/{suite/problems,tests}

cd "$root"
mvn --batch-mode --quiet package -DskipTests
for artifact in org.junit.platform:junit-platform-console-standalone:6.1.3 org.assertj:assertj-core:3.27.7; do
  mvn --batch-mode --quiet --non-recursive dependency:copy -Dartifact="$artifact" -DoutputDirectory="$bundle/tests"
done
cp framework-testkit/target/framework-testkit-*.jar "$bundle/tests"
cp -r plugin-cuda/target/test-classes/org "$bundle/tests"
cp -r distribution/target/ulmus/{bin,lib,plugins,startup} benchmarks/gpu/run.sh "$bundle"
ln -s bin/ulmus "$bundle/ulmus"
cp "$suite"/{check,speed,baseline.py} "$bundle/suite"
cp -r "$suite"/problems/{linear,train} "$bundle/suite/problems"

"$JAVA_HOME/bin/jlink" --output "$bundle/java" --strip-debug --no-man-pages --no-header-files --compress zip-0 \
  --add-modules java.base,java.logging,java.xml,java.desktop,java.sql,java.naming,java.management,jdk.unsupported,jdk.incubator.vector

# The mocks export only the functions that Ulmus calls, so shims built from them work with CUDA 13.
plugin-cuda/src/test/resources/stand-in/build.sh "$draft/stand-in" 13
"$bundle/bin/make-shims.sh" "$draft/stand-in" "$bundle/shims"

XZ_OPT=-T0 tar -C "$draft" -cJf "$out" ulmus-gpu
size=$(stat -c %s "$out")
echo "$out: $((size >> 20)) MiB"
((size < 50 << 20))
