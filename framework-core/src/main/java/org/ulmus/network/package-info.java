/** Multilayer networks, with exact derivatives with respect to inputs and parameters. */
@NullMarked
package org.ulmus.network;

import org.jspecify.annotations.NullMarked;
