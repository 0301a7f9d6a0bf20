#!/usr/bin/env bash
# Runs Kernels.java under JMH. Arguments are passed to JMH, for example -jvmArgsAppend -XX:UseAVX=2.
set -euo pipefail
cd "$(dirname "$0")/.."
./ulmus --version
# Use the JDK that ./ulmus has checked to be version 25 or later.
[[ -z ${JAVA_HOME:-} ]] || PATH=$JAVA_HOME/bin:$PATH
output_directory=distribution/target/jmh
for artifact in org.openjdk.jmh:jmh-{core,generator-annprocess}:1.37 net.sf.jopt-simple:jopt-simple:5.0.4; do
  mvn --quiet --non-recursive dependency:3.11.0:copy -Dartifact="$artifact" \
    -DoutputDirectory="$output_directory"
done
classpath="$output_directory:$output_directory/*:distribution/target/ulmus/lib/*:distribution/target/ulmus/plugins/*"
javac --release 25 -proc:full -cp "$classpath" -d "$output_directory" benchmarks/Kernels.java
java -cp "$classpath" org.openjdk.jmh.Main "$@"
