/** Linearized equations and conditions, interface conditions and structural analysis. */
@NullMarked
package org.ulmus.forms;

import org.jspecify.annotations.NullMarked;
