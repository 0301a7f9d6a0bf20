/** Domain slices and named expressions, for tables, plots and exports. */
@NullMarked
package org.ulmus.view;

import org.jspecify.annotations.NullMarked;
