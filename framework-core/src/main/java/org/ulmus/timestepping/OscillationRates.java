package org.ulmus.timestepping;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * Combines the local growth rates of unresolved oscillations into the rate of a wave that crosses
 * the domain.
 */
final class OscillationRates {
  /** The part of a mean that is within this many standard errors of zero does not count. */
  private static final double SIGNIFICANCE = 3;

  private final DoubleSummaryStatistics maxRates = new DoubleSummaryStatistics();
  private final VolumeMean meanMaxRate = new VolumeMean();

  /** Averaged over the directions of travel, in which the rates from first derivatives cancel. */
  private final VolumeMean meanTwoWayRate = new VolumeMean();

  /** A mean over the domain, with the patches as strata. */
  private static final class VolumeMean {
    final SummaryStatistics patchSamples = new SummaryStatistics();
    double mean;
    double variance;

    void finishPatch(double relativeVolume) {
      if (patchSamples.getN() > 0) {
        mean += relativeVolume * patchSamples.getMean();
        variance +=
            relativeVolume * relativeVolume * patchSamples.getVariance() / patchSamples.getN();
      }
      patchSamples.clear();
    }
  }

  /** Adds the rates of the unresolved oscillations at one point of the current patch. */
  void addPoint(List<DoubleSummaryStatistics> ratesByWavenumber) {
    List<DoubleSummaryStatistics> rates =
        ratesByWavenumber.stream().filter(statistics -> statistics.getCount() > 0).toList();
    var maxRate = rates.stream().mapToDouble(DoubleSummaryStatistics::getMax).max();
    maxRates.accept(maxRate.orElse(Double.NEGATIVE_INFINITY));
    meanMaxRate.patchSamples.addValue(maxRate.orElse(0));
    meanTwoWayRate.patchSamples.addValue(
        rates.stream().mapToDouble(DoubleSummaryStatistics::getAverage).max().orElse(0));
  }

  void finishPatch(double relativeVolume) {
    meanMaxRate.finishPatch(relativeVolume);
    meanTwoWayRate.finishPatch(relativeVolume);
  }

  /**
   * Returns the gain of a wave, or else the rate of the least damped one; negative infinity if
   * there is no unresolved oscillation. Advection adds local rates that cancel along a path, and
   * carries a wave out of the domain unless that is periodic or {@code canReflect}.
   */
  double computeNetRate(boolean hasAdvection, boolean isPeriodic, boolean canReflect) {
    double gain = hasAdvection ? 0 : meanMaxRate.mean;
    if (hasAdvection && (isPeriodic || canReflect)) {
      gain = meanTwoWayRate.mean - SIGNIFICANCE * Math.sqrt(meanTwoWayRate.variance);
    }
    if (hasAdvection && isPeriodic && maxRates.getCount() > 0) {
      gain = Math.max(gain, maxRates.getMin());
    }
    return gain > 0 ? gain : Math.min(0, maxRates.getMax());
  }
}
