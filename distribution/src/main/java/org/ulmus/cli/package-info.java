/** The command line. Nothing below this package prints or exits. */
@NullMarked
package org.ulmus.cli;

import org.jspecify.annotations.NullMarked;
