/** The status of discovered plugins, and the selection of a compute device. */
@NullMarked
package org.ulmus.discovery;

import org.jspecify.annotations.NullMarked;
