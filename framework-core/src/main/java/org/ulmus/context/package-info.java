/** What the stages of one solve share: resolved settings, resource limits and the device. */
@NullMarked
package org.ulmus.context;

import org.jspecify.annotations.NullMarked;
