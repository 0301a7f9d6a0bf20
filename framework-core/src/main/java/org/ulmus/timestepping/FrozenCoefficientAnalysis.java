package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.apache.commons.math3.exception.MathArithmeticException;
import org.apache.commons.math3.exception.MathIllegalStateException;
import org.apache.commons.math3.linear.DecompositionSolver;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.FormValues;
import org.ulmus.assembly.TrialSpace;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.GoldenRatioSubsampler;
import org.ulmus.numerics.Vectors;

/**
 * The growth rates of Fourier modes of the linearized equations, with coefficients frozen at one
 * point. A derivative along an axis becomes the factor ik (von Neumann analysis).
 */
final class FrozenCoefficientAnalysis {
  /**
   * The approximate number of (point, wavenumber) pairs analyzed for a scalar equation; fewer for a
   * system.
   */
  private static final double MAX_SAMPLE_COUNT = 1500;

  /**
   * An oscillatory mode may be damped if it grows by fewer e-foldings than this in the remaining
   * time.
   */
  private static final double MAX_DAMPED_E_FOLDINGS = 1;

  /**
   * The relative error of a computed double eigenvalue, which is about the square root of the
   * rounding error.
   */
  private static final double EIGENVALUE_ACCURACY = 1e-7;

  /**
   * Shift-and-invert: a mode that grows by exp(z) per step has the eigenvalue 1/(SHIFT - z).
   * Eigenvalues below {@code ZERO_EIGENVALUE_THRESHOLD} belong to algebraic constraints.
   */
  private static final double SHIFT = 0.7391;

  private static final double ZERO_EIGENVALUE_THRESHOLD = 1e-11;

  /**
   * An unbounded rate is at least proportional to the wavenumber, so it about doubles in each
   * octave.
   */
  private static final double ILL_POSED_RATE_RATIO = 1.5;

  private final StageSystem stageSystem;
  private final double remainingSteps;
  private final double maxResolvedExponent;
  private final Box domain;
  private final int[] orders;

  /**
   * The offset of each unknown in the equivalent first-order system; the last entry is the system's
   * size.
   */
  private final int[] offsets;

  /**
   * {@code maxResolvedExponent} is the largest product of a mode's frequency and the step size that
   * the scheme resolves.
   */
  FrozenCoefficientAnalysis(
      StageSystem stageSystem, double remainingTime, double maxResolvedExponent) {
    this.maxResolvedExponent = maxResolvedExponent;
    domain = stageSystem.discretization.mesh.computationalDomain.domain;
    this.stageSystem = stageSystem;
    remainingSteps = remainingTime / Math.abs(stageSystem.step.size);
    orders = stageSystem.step.orders;
    offsets = new int[orders.length + 1];
    for (int k = 0; k < orders.length; k++) {
      offsets[k + 1] = offsets[k] + Math.max(1, orders[k]);
    }
  }

  /**
   * Returns the spectrum in the direction of integration.
   *
   * @param isPeriodic whether every spatial axis is periodic
   */
  ModeSpectrum computeSpectrum(boolean isPeriodic) {
    CollocationSet collocation = stageSystem.linearization.collocation;
    double maxRate = 0;
    OscillationRates oscillationRates = new OscillationRates();
    double minUnresolvedExponent = Double.POSITIVE_INFINITY;
    boolean hasAdvection = false;
    double maxRateBelowLastOctave = 0;
    for (int p = 0;
        p < collocation.mesh.getPatchCount()
            && collocation.getInteriorBlock(p).group().forms.size() == orders.length;
        p++) {
      boolean isComplex =
          collocation.getInteriorBlock(p).group().spatialDerivatives.stream()
              .anyMatch(axes -> axes.size() % 2 == 1);
      hasAdvection |= isComplex;
      List<Double> wavenumbers = selectWavenumbers(p);
      int size = offsets[orders.length];
      int pointCount = collocation.getInteriorBlock(p).points().getPointCount();
      double maxPointCount =
          MAX_SAMPLE_COUNT
              / (size == 1 ? 1 : 20 + Math.pow(isComplex ? 2 * size : size, 3))
              / collocation.mesh.getPatchCount()
              / wavenumbers.size();
      double fraction = Math.min(1, Math.max(2, maxPointCount) / pointCount);
      for (int point = 0; point < pointCount; point++) {
        if (!GoldenRatioSubsampler.isSelected(pointCount - 1 - point, fraction)) {
          continue;
        }
        List<DoubleSummaryStatistics> ratesByWavenumber = new ArrayList<>();
        for (int i = 0; i < wavenumbers.size(); i++) {
          ratesByWavenumber.add(new DoubleSummaryStatistics());
          for (Eigenvalue mode :
              computeEigenvalues(
                  p, point, createWaveVector(wavenumbers.get(i), point + i), isComplex)) {
            maxRate = Math.max(maxRate, computeEffectiveRate(mode));
            maxRateBelowLastOctave =
                i == 0 || i < wavenumbers.size() - 1
                    ? Math.max(maxRateBelowLastOctave, computeEffectiveRate(mode))
                    : maxRateBelowLastOctave;
            if (Math.abs(mode.imaginary) > Math.max(maxResolvedExponent, Math.abs(mode.real))) {
              ratesByWavenumber.getLast().accept(mode.real);
              minUnresolvedExponent = Math.min(minUnresolvedExponent, Math.abs(mode.imaginary));
            }
          }
        }
        oscillationRates.addPoint(ratesByWavenumber);
      }
      oscillationRates.finishPatch(collocation.mesh.getCell(p).getRelativeVolume());
    }
    // A scalar first-order wave has no direction to be reflected into.
    double oscillationRate =
        oscillationRates.computeNetRate(hasAdvection, isPeriodic, offsets[orders.length] > 1);
    double stepSize = Math.abs(stageSystem.step.size);
    return new ModeSpectrum(
        maxRate / stepSize,
        oscillationRate / stepSize,
        minUnresolvedExponent / stepSize,
        maxRate > ILL_POSED_RATE_RATIO * maxRateBelowLastOctave);
  }

  /** A mode that is multiplied by exp(real + i·imaginary) in one step. */
  private record Eigenvalue(double real, double imaginary) {}

  /**
   * Returns a wave vector whose direction varies with {@code sampleIndex}, because growth may
   * depend on the direction.
   */
  private double[] createWaveVector(double wavenumber, int sampleIndex) {
    double[] waveVector = new double[domain.dimensions()];
    for (int axis = 0; axis < waveVector.length; axis++) {
      double cosine =
          waveVector.length == 1 ? 1 : Math.sqrt(2) * Math.cos(sampleIndex * Math.sqrt(2 + axis));
      waveVector[axis] = wavenumber * cosine;
    }
    return waveVector;
  }

  /**
   * Returns wavenumber 0 and, if there is a spatial derivative, octaves up to the patch's
   * bandwidth.
   */
  private List<Double> selectWavenumbers(int patch) {
    List<Double> wavenumbers = new ArrayList<>(List.of(0.0));
    CollocationSet collocation = stageSystem.linearization.collocation;

    if (collocation.getInteriorBlock(patch).group().spatialDerivatives.stream()
        .anyMatch(axes -> !axes.isEmpty())) {
      double maxWavenumber =
          TrialSpace.computeDerivativeScale(
              List.of(domain.names().getFirst()),
              collocation.mesh.getCell(patch).box,
              stageSystem.discretization.patchBases.get(patch).bandwidths);
      for (double wavenumber = Math.PI / 2 / domain.axis(0).width();
          wavenumber < 4 * maxWavenumber;
          wavenumber *= 2) {
        wavenumbers.add(wavenumber);
      }
    }
    return wavenumbers;
  }

  /**
   * Returns the eigenvalues z of the pencil (K + zE)v = 0 at a point, with time in units of the
   * step size. A complex matrix X + iY is stored as [X, -Y; Y, X], which adds only the conjugate
   * eigenvalues.
   */
  private List<Eigenvalue> computeEigenvalues(
      int patch, int point, double[] waveVector, boolean isComplex) {
    int size = offsets[orders.length];
    double[][] stiffnessMatrix =
        new double[isComplex ? 2 * size : size][isComplex ? 2 * size : size];
    double[][] massMatrix = new double[stiffnessMatrix.length][stiffnessMatrix.length];
    CollocationSet collocation = stageSystem.linearization.collocation;
    List<Derivative> derivatives = collocation.getInteriorBlock(patch).group().derivatives;
    List<FormValues> equations =
        stageSystem.linearization.formValues.get(
            collocation.blockIndicesByPatch.get(patch).getFirst());
    for (int k = 0; k < orders.length; k++) {
      FormValues formValues = equations.get(k);
      int row = offsets[k + 1] - 1;
      for (int j = 0; j < formValues.fieldIndices.size(); j++) {
        Derivative field = derivatives.get(formValues.fieldIndices.get(j));
        int unknown = field.functionIndex();
        int order = field.getTimeOrder();
        double entry =
            formValues.coefficients.get(j)[point]
                * stageSystem.scales[unknown]
                / Math.pow(stageSystem.step.size, order);
        for (String axis : field.axes()) {
          entry *= axis.equals(Box.TIME) ? 1 : waveVector[domain.names().indexOf(axis)];
        }
        boolean isHighestDerivative = order > 0 && order == orders[unknown];
        addEntry(
            isHighestDerivative ? massMatrix : stiffnessMatrix,
            row,
            offsets[unknown] + order - (isHighestDerivative ? 1 : 0),
            entry,
            field.axes().size() - order);
      }
      for (int index = offsets[k]; index < row; index++) {
        addEntry(massMatrix, index, index, 1, 0);
        addEntry(stiffnessMatrix, index, index + 1, -1, 0);
      }
    }
    if (size > 1) {
      return computePencilEigenvalues(stiffnessMatrix, massMatrix);
    }
    double massImaginary = isComplex ? massMatrix[1][0] : 0;
    double stiffnessImaginary = isComplex ? stiffnessMatrix[1][0] : 0;
    double modulus = Math.hypot(massMatrix[0][0], massImaginary);
    double cosine = massMatrix[0][0] / modulus;
    double sine = massImaginary / modulus;
    return modulus == 0
        ? List.of()
        : List.of(
            new Eigenvalue(
                -(stiffnessMatrix[0][0] * cosine + stiffnessImaginary * sine) / modulus,
                (stiffnessMatrix[0][0] * sine - stiffnessImaginary * cosine) / modulus));
  }

  /** Adds {@code value} · i^{@code power} to an entry. */
  private void addEntry(double[][] matrix, int row, int column, double value, int power) {
    int size = offsets[orders.length];
    double signedValue = power % 4 < 2 ? value : -value;
    if (power % 2 == 1) {
      matrix[row + size][column] += signedValue;
      matrix[row][column + size] -= signedValue;
    } else {
      for (int offset = 0; offset < matrix.length; offset += size) {
        matrix[row + offset][column + offset] += signedValue;
      }
    }
  }

  private static List<Eigenvalue> computePencilEigenvalues(
      double[][] stiffnessMatrix, double[][] massMatrix) {
    double[][] shifted =
        Arrays2D.addScaled(
            new double[][][] {stiffnessMatrix}, new double[][][] {massMatrix}, SHIFT)[0];
    for (int i = 0; i < shifted.length; i++) {
      double norm =
          Math.max(
              Vectors.computeMaxNorm(stiffnessMatrix[i]), Vectors.computeMaxNorm(massMatrix[i]));
      if (norm > 0) {
        shifted[i] = Vectors.scale(shifted[i], 1 / norm);
        massMatrix[i] = Vectors.scale(massMatrix[i], 1 / norm);
      } else {
        // A differential constraint vanishes at wavenumber 0. Set its multiplier to zero.
        double[] negatedColumnNorms =
            Arrays.stream(Arrays2D.transpose(shifted))
                .mapToDouble(column -> -Vectors.computeMaxNorm(column))
                .toArray();
        shifted[i][Vectors.findMaxIndex(negatedColumnNorms)] = 1;
      }
    }
    DecompositionSolver solver =
        new LUDecomposition(MatrixUtils.createRealMatrix(shifted), Double.MIN_NORMAL).getSolver();
    if (!solver.isNonSingular() || !Arrays2D.isFinite(shifted)) {
      return List.of();
    }
    try {
      EigenDecomposition modes =
          new EigenDecomposition(solver.solve(MatrixUtils.createRealMatrix(massMatrix)));
      List<Eigenvalue> eigenvalues = new ArrayList<>();
      for (int i = 0; i < shifted.length; i++) {
        double real = modes.getRealEigenvalue(i);
        double imaginary = modes.getImagEigenvalue(i);
        double squaredModulus = real * real + imaginary * imaginary;
        if (squaredModulus > ZERO_EIGENVALUE_THRESHOLD * ZERO_EIGENVALUE_THRESHOLD) {
          double rate = SHIFT - real / squaredModulus;
          // An undamped mode must not appear to grow. Inversion amplifies rounding errors by
          // abs(z)².
          double rateError =
              EIGENVALUE_ACCURACY / Math.sqrt(squaredModulus)
                  + Math.pow(EIGENVALUE_ACCURACY, 2) / squaredModulus;
          eigenvalues.add(
              new Eigenvalue(Math.abs(rate) < rateError ? 0 : rate, imaginary / squaredModulus));
        }
      }
      return List.copyOf(eigenvalues);
    } catch (MathIllegalStateException | MathArithmeticException degenerate) {
      // Skip this point: other points and later steps are still analyzed.
      return List.of();
    }
  }

  /**
   * Returns the rate that limits the step size for an eigenvalue. An oscillation with sustained
   * growth must be resolved, so its modulus is used. With spatial dimensions only a probe could
   * confirm the growth, and it measures only the real part.
   */
  private double computeEffectiveRate(Eigenvalue mode) {
    if (!(mode.real > 0)) {
      return 0;
    }
    return domain.dimensions() == 0 && mode.real * remainingSteps > MAX_DAMPED_E_FOLDINGS
        ? Math.hypot(mode.real, mode.imaginary)
        : mode.real;
  }
}
