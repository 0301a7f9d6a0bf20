/** Parsing of YAML problem files and their overrides. */
@NullMarked
package org.ulmus.files;

import org.jspecify.annotations.NullMarked;
