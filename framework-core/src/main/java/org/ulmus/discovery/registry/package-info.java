/** Service loading, the component registry and the pool of open devices. */
@NullMarked
package org.ulmus.discovery.registry;

import org.jspecify.annotations.NullMarked;
