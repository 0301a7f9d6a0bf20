/** Fitted models, their reports, and their files. */
@NullMarked
package org.ulmus.model;

import org.jspecify.annotations.NullMarked;
