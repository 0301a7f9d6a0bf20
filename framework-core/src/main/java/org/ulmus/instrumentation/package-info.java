/** Wall-clock time by phase, and operation counts, for the report. */
@NullMarked
package org.ulmus.instrumentation;

import org.jspecify.annotations.NullMarked;
