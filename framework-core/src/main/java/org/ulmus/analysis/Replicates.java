package org.ulmus.analysis;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.ulmus.compute.Cancellation;

/** Samples grouped by equal inputs, in the order of their first occurrence. */
record Replicates(List<Group> groups) {
  /** The samples at one input: their count, and a row with the inputs and the mean outputs. */
  static final class Group {
    final double[] meanRow;
    int count;

    Group(double[] firstRow) {
      meanRow = firstRow.clone();
    }
  }

  /** Returns the groups, or empty as soon as there are more than {@code maxGroupCount}. */
  static Optional<Replicates> find(SampleStream samples, int inputCount, int maxGroupCount) {
    Map<List<Double>, Group> groups = new LinkedHashMap<>();
    Supplier<double[]> rows = samples.source().get();
    for (int i = 0; i < samples.count(); i++) {
      double[] row = rows.get();
      Cancellation.check();
      Group group = groups.computeIfAbsent(createKey(row, inputCount), _ -> new Group(row));
      group.count++;
      Arrays.setAll(
          group.meanRow, j -> group.meanRow[j] + (row[j] - group.meanRow[j]) / group.count);
      if (groups.size() > maxGroupCount) {
        return Optional.empty();
      }
    }
    return Optional.of(new Replicates(List.copyOf(groups.values())));
  }

  /** Returns a hash key that is equal for rows with equal inputs. */
  static List<Double> createKey(double[] row, int inputCount) {
    // Adding 0.0 turns -0.0 into 0.0.
    return Arrays.stream(row, 0, inputCount).mapToObj(input -> input + 0.0).toList();
  }

  /** Returns the mean rows, by the number of samples in their group. */
  Map<Integer, List<double[]>> getMeanRowsByCount() {
    return groups.stream()
        .collect(
            Collectors.groupingBy(
                group -> group.count,
                TreeMap::new,
                Collectors.mapping(group -> group.meanRow, Collectors.toList())));
  }
}
