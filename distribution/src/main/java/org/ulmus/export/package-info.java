/** Model export to VTK and ONNX. */
@NullMarked
package org.ulmus.export;

import org.jspecify.annotations.NullMarked;
