package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.ulmus.geometry.Box;

/** An immutable tree of boxes, for overlap and nearest-box queries in logarithmic time. */
public final class BoundingVolumeHierarchy {
  private final Box domain;
  private final Node root;

  /** A leaf has the index of its box and no children. An internal node has index -1. */
  private record Node(BoundingBox bounds, int index, List<Node> children) {}

  /** Builds the tree. {@code boxes} must not be empty; queries return its keys. */
  public BoundingVolumeHierarchy(Box domain, Map<Integer, Box> boxes) {
    this.domain = domain;
    List<Node> leaves = new ArrayList<>();
    boxes.forEach((index, box) -> leaves.add(new Node(BoundingBox.of(box), index, List.of())));
    root = buildSubtree(leaves);
  }

  private Node buildSubtree(List<Node> nodes) {
    if (nodes.size() <= 1) {
      return nodes.getFirst();
    }
    BoundingBox totalBounds = nodes.getFirst().bounds;
    for (Node node : nodes) {
      totalBounds = totalBounds.union(node.bounds);
    }
    int longestAxis = 0;
    for (int axis = 1; axis < domain.dimensions(); axis++) {
      longestAxis =
          computeRelativeWidth(totalBounds, axis) > computeRelativeWidth(totalBounds, longestAxis)
              ? axis
              : longestAxis;
    }
    int axis = longestAxis;
    nodes.sort(
        Comparator.comparingDouble(node -> node.bounds.getLow(axis) + node.bounds.getHigh(axis)));
    int half = nodes.size() / 2;
    return new Node(
        totalBounds,
        -1,
        List.of(
            buildSubtree(nodes.subList(0, half)), buildSubtree(nodes.subList(half, nodes.size()))));
  }

  private double computeRelativeWidth(BoundingBox bounds, int axis) {
    return (bounds.getHigh(axis) - bounds.getLow(axis)) / domain.axis(axis).width();
  }

  /** Returns the indices of the boxes that touch or overlap {@code bounds}. */
  public List<Integer> findOverlapping(BoundingBox bounds) {
    List<Integer> indices = new ArrayList<>();
    collectOverlapping(root, bounds, indices);
    return indices;
  }

  private void collectOverlapping(Node node, BoundingBox bounds, List<Integer> indices) {
    if (node.bounds.computeRelativeDistance(bounds, domain) == 0) {
      if (node.children.isEmpty()) {
        indices.add(node.index);
      }
      for (Node child : node.children) {
        collectOverlapping(child, bounds, indices);
      }
    }
  }

  /** Returns the index of the box that contains {@code point}, or else of the nearest box. */
  public int findNearest(double[] point) {
    return root.children.isEmpty()
        ? root.index
        : findNearest(root, BoundingBox.of(point, domain.dimensions())).index;
  }

  private Node findNearest(Node node, BoundingBox point) {
    if (node.children.isEmpty()) {
      return node;
    }
    double firstDistance = node.children.get(0).bounds.computeRelativeDistance(point, domain);
    double secondDistance = node.children.get(1).bounds.computeRelativeDistance(point, domain);
    int closerIndex = secondDistance < firstDistance ? 1 : 0;
    Node best = findNearest(node.children.get(closerIndex), point);
    double bestDistance = best.bounds.computeRelativeDistance(point, domain);
    if (!(bestDistance > Math.max(firstDistance, secondDistance))) {
      return best;
    }
    Node other = findNearest(node.children.get(1 - closerIndex), point);
    return other.bounds.computeRelativeDistance(point, domain) < bestDistance ? other : best;
  }
}
