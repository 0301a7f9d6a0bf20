package org.ulmus.solvers.sparse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The column elimination order of a {@link MultifrontalQr}, found by greedy bottom-up merging.
 *
 * <p>Each element starts as a leaf front. Each step merges the two adjacent fronts whose parent has
 * the fewest uneliminated columns, and eliminates the separators between them. Ties go to the pair
 * that was queued first. This is a local heuristic: it does not partition the graph as nested
 * dissection does, and does not have that method's bound on fill-in.
 */
public final class EliminationTree {
  /**
   * Columns that two elements share. The two may be the same element.
   *
   * @param first the index of one element
   * @param second the index of the other
   * @param columnCount the number of shared columns
   */
  public record Separator(int first, int second, int columnCount) {}

  /** One dense factorization: of an element, or of the contribution blocks of two child fronts. */
  static final class Front {
    final List<Front> children;

    /** The element index of a leaf, or -1. */
    final int elementIndex;

    /**
     * Separator indices in elimination order: first those eliminated here, then those of the
     * contribution block.
     */
    final List<Integer> separators = new ArrayList<>();

    final int height;
    int eliminatedSeparatorCount;
    int pivotCount;
    int columnCount;

    /** Null until this front is merged. */
    private @Nullable Front parent;

    private Front(int elementIndex, List<Front> children) {
      this.elementIndex = elementIndex;
      this.children = children;
      height = children.stream().mapToInt(child -> child.height + 1).max().orElse(0);
    }

    List<Integer> getRemainingSeparators() {
      return separators.subList(eliminatedSeparatorCount, separators.size());
    }

    private double countContributionEntries() {
      return Math.pow(columnCount - pivotCount, 2);
    }

    private Front findRoot() {
      Front root = this;
      while (root.parent != null) {
        root = root.parent;
      }
      return root;
    }
  }

  private record MergeCandidate(
      Front first, Front second, int remainingColumnCount, int sequenceNumber) {}

  final List<Separator> separators;

  /** The fronts grouped by height. Fronts of equal height are independent. */
  final List<List<Front>> levels = new ArrayList<>();

  private final List<Front> leaves = new ArrayList<>();
  private final PriorityQueue<MergeCandidate> mergeQueue =
      new PriorityQueue<>(
          Comparator.comparingInt(MergeCandidate::remainingColumnCount)
              .thenComparingInt(MergeCandidate::sequenceNumber));
  private final int[] eliminationRanks;
  private int eliminatedSeparatorCount;
  private int queuedPairCount;

  /**
   * Builds the tree for elements with {@code interiorColumnCounts}, coupled by {@code separators}.
   */
  public EliminationTree(int[] interiorColumnCounts, List<Separator> separators) {
    this.separators = List.copyOf(separators);
    eliminationRanks = new int[separators.size()];
    List<Set<Integer>> incidentSeparators =
        Stream.<Set<Integer>>generate(LinkedHashSet::new)
            .limit(interiorColumnCounts.length)
            .toList();
    for (int s = 0; s < separators.size(); s++) {
      incidentSeparators.get(separators.get(s).first).add(s);
      incidentSeparators.get(separators.get(s).second).add(s);
    }
    for (int elementIndex = 0; elementIndex < interiorColumnCounts.length; elementIndex++) {
      leaves.add(new Front(elementIndex, List.of()));
      initializeFront(
          leaves.get(elementIndex),
          incidentSeparators.get(elementIndex),
          interiorColumnCounts[elementIndex],
          s -> separators.get(s).first == separators.get(s).second);
    }
    leaves.forEach(this::enqueueMergeCandidates);
    for (MergeCandidate pair = mergeQueue.poll(); pair != null; pair = mergeQueue.poll()) {
      if (pair.first.parent == null && pair.second.parent == null) {
        enqueueMergeCandidates(mergeFronts(pair.first, pair.second));
      }
    }
    // In elimination order, a child's contribution block stays triangular within its parent.
    levels.forEach(level ->
        level.forEach(
            front -> front.separators.sort(Comparator.comparingInt(s -> eliminationRanks[s]))));
    levels.forEach(level -> level.sort(Comparator.comparingInt(front -> -front.columnCount)));
  }

  private Front mergeFronts(Front first, Front second) {
    boolean firstIsLarger =
        first.columnCount - first.pivotCount >= second.columnCount - second.pivotCount;
    Front front = new Front(-1, firstIsLarger ? List.of(first, second) : List.of(second, first));
    first.parent = front;
    second.parent = front;
    Set<Integer> frontSeparators = new LinkedHashSet<>(first.getRemainingSeparators());
    Set<Integer> shared = new HashSet<>();
    for (int separatorIndex : second.getRemainingSeparators()) {
      if (!frontSeparators.add(separatorIndex)) {
        shared.add(separatorIndex);
      }
    }
    initializeFront(front, frontSeparators, 0, shared::contains);
    return front;
  }

  private void initializeFront(
      Front front,
      Set<Integer> frontSeparators,
      int interiorColumnCount,
      IntPredicate isEliminated) {
    front.pivotCount = interiorColumnCount;
    front.columnCount = interiorColumnCount;
    for (int separatorIndex : frontSeparators) {
      front.columnCount += separators.get(separatorIndex).columnCount;
      if (isEliminated.test(separatorIndex)) {
        eliminationRanks[separatorIndex] = eliminatedSeparatorCount++;
        front.separators.add(front.eliminatedSeparatorCount++, separatorIndex);
        front.pivotCount += separators.get(separatorIndex).columnCount;
      } else {
        front.separators.add(separatorIndex);
      }
    }
    if (levels.size() == front.height) {
      levels.add(new ArrayList<>());
    }
    levels.get(front.height).add(front);
  }

  private void enqueueMergeCandidates(Front front) {
    Map<Front, Integer> shared = new LinkedHashMap<>();
    for (int s : front.getRemainingSeparators()) {
      Front first = leaves.get(separators.get(s).first).findRoot();
      shared.merge(
          first.equals(front) ? leaves.get(separators.get(s).second).findRoot() : first,
          separators.get(s).columnCount,
          Integer::sum);
    }
    shared.forEach((other, columnCount) ->
        mergeQueue.add(
            new MergeCandidate(
                front,
                other,
                front.columnCount
                    - front.pivotCount
                    + other.columnCount
                    - other.pivotCount
                    - 2 * columnCount,
                queuedPairCount++)));
  }

  /** Estimates the floating-point operation count of the factorization. */
  public double estimateOperationCount() {
    return levels.stream()
        .flatMap(List::stream)
        .mapToDouble(front -> {
          double contributionOrder = front.columnCount - front.pivotCount;
          return front.children.isEmpty()
              ? 4.5 * Math.pow(front.pivotCount, 3)
                  + 2 * contributionOrder * front.columnCount * front.columnCount
              : Math.pow(front.columnCount, 3) / 2;
        })
        .sum();
  }

  /** Estimates the peak memory of the factorization, in bytes. */
  public double estimatePeakBytes() {
    double storedEntryCount = 0;
    double peakEntryCount = 0;
    for (List<Front> level : levels) {
      for (Front front : level) {
        storedEntryCount +=
            (double) front.pivotCount * front.columnCount + front.countContributionEntries();
        // Count the front twice: another thread may be factoring one of the same size.
        peakEntryCount =
            Math.max(peakEntryCount, storedEntryCount + 2 * Math.pow(front.columnCount, 2));
        storedEntryCount -=
            front.children.stream().mapToDouble(Front::countContributionEntries).sum();
      }
    }
    return Double.BYTES * peakEntryCount;
  }
}
