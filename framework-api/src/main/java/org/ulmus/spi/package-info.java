/**
 * The five extension points. Register an implementation for {@link java.util.ServiceLoader} under
 * its interface's name.
 */
@NullMarked
package org.ulmus.spi;

import org.jspecify.annotations.NullMarked;
