# Functions that locate Java and check its version. Sourced by both bash launchers.

exit_with_error() {
  echo "error: $1" >&2
  exit 2
}

# Sets $java to the executable in JAVA_HOME or on PATH, without forking a process.
find_java() {
  if [[ -n ${JAVA_HOME:-} ]]; then
    java=$JAVA_HOME/bin/java
    [[ -x $java ]] || exit_with_error "JAVA_HOME is $JAVA_HOME, which has no bin/java. Set it to Java 25 or later, or unset it."
  else
    hash java 2>/dev/null || exit_with_error "Ulmus needs Java 25 or later, and found none. Install it, or set JAVA_HOME."
    # Bash 3 (macOS) lacks BASH_CMDS, and needs a subshell.
    ((BASH_VERSINFO[0] > 3)) && java=${BASH_CMDS[java]} || java=$(command -v java)
  fi
}

# Sets $real_java to $java with symbolic links resolved, and exits if its version is below 25.
check_java_version() {
  local target version_text pattern='(JAVA_VERSION=|version )"(1\.)?([0-9]+)'
  real_java=$java
  while [[ -L $real_java ]]; do
    target=$(readlink "$real_java")
    [[ $target == /* ]] && real_java=$target || real_java=${real_java%/*}/$target
  done
  # A version manager's shim has no release file, so parse the output of -version.
  if [[ -r ${real_java%/bin/java}/release ]]; then
    version_text=$(<"${real_java%/bin/java}/release")
  else
    version_text=$("$java" -version 2>&1) || exit_with_error "$java does not run. Install Java 25 or later, or set JAVA_HOME to one."
  fi
  if [[ $version_text =~ $pattern ]] && ((BASH_REMATCH[3] < 25)); then
    exit_with_error "Ulmus needs Java 25 or later, but $java is Java ${BASH_REMATCH[3]}. Install a newer one, or set JAVA_HOME to it."
  fi
}
