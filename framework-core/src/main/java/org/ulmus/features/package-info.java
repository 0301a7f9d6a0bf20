/** Feature matrices and their derivatives, for applications that assemble their own rows. */
@NullMarked
package org.ulmus.features;

import org.jspecify.annotations.NullMarked;
