package org.ulmus.adaptivity;

import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.mesh.Cell;

/**
 * A location toward which the mesh is graded.
 *
 * @param size the target size of the adjacent cells
 * @param consecutiveSplitCount the number of consecutive splits toward it, including the next one
 */
record GradingTarget(BoundingBox location, double size, int consecutiveSplitCount) {
  boolean appliesTo(Cell cell) {
    return location.computeRelativeDistance(BoundingBox.of(cell.box), cell.box) < 1e-6
        && cell.getRelativeSize() > 1.2 * size;
  }

  /**
   * Returns the number of bisections that {@code cell} still needs along {@code axisCount} axes.
   */
  int countRemainingLevels(Cell cell, int axisCount) {
    return (int)
        Math.round(
            Math.log(cell.getRelativeSize() / size)
                / Math.log(2)
                * cell.box.dimensions()
                / axisCount);
  }
}
