package org.ulmus.model.solution;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ulmus.compute.Device;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.network.Network;
import org.ulmus.space.DenseOutput;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;

/** The functions that a fit or a training computed. */
public sealed interface Solution {
  /** Returns the names of the functions. */
  List<String> outputs();

  /** Returns the box of the inputs. */
  Box getDomain();

  /**
   * Returns whether the functions are defined at {@code point}. The solution of an equation is
   * defined only in its region.
   */
  boolean isDefinedAt(double[] point);

  /** Returns each derivative's values at the points. */
  double[][] evaluate(KernelCache kernels, List<Derivative> derivatives, double[][] points);

  /** Returns each function's values at the points. */
  default double[][] evaluateValues(Device device, double[][] points) {
    return evaluate(
        new KernelCache(device), Derivative.createZerothDerivatives(outputs().size()), points);
  }

  /** Returns the box of each patch, in all the coordinates. */
  List<Box> getPatchBoxes();

  /** Returns the subdomains within which the functions are smooth. They may omit the time axis. */
  List<Region> getSubdomains();

  /**
   * A piecewise expansion in features, with the posterior of the weights if the solver computed
   * one.
   *
   * @param bounded whether the functions are undefined outside the region
   */
  record Linear(
      List<String> outputs,
      PiecewiseExpansion piecewiseExpansion,
      boolean bounded,
      Optional<Posterior> posterior)
      implements Solution {
    /** Copies the names. */
    public Linear {
      outputs = List.copyOf(outputs);
    }

    @Override
    public Box getDomain() {
      return piecewiseExpansion.getDomain();
    }

    @Override
    public boolean isDefinedAt(double[] point) {
      return !bounded || piecewiseExpansion.findSubdomainIndex(point) >= 0;
    }

    @Override
    public double[][] evaluate(
        KernelCache kernels, List<Derivative> derivatives, double[][] points) {
      return piecewiseExpansion.evaluate(kernels, derivatives, points);
    }

    @Override
    public List<Box> getPatchBoxes() {
      return piecewiseExpansion.getPatches().stream()
          .map(patch -> patch.expansion().space().domain())
          .toList();
    }

    @Override
    public List<Region> getSubdomains() {
      return piecewiseExpansion.getSubdomains();
    }
  }

  /** Time steps, each with a piecewise expansion in space. */
  record TimeStepped(List<String> outputs, DenseOutput denseOutput) implements Solution {
    /** Copies the names. */
    public TimeStepped {
      outputs = List.copyOf(outputs);
    }

    @Override
    public Box getDomain() {
      return denseOutput.getDomain();
    }

    @Override
    public boolean isDefinedAt(double[] point) {
      return denseOutput.contains(point);
    }

    @Override
    public double[][] evaluate(
        KernelCache kernels, List<Derivative> derivatives, double[][] points) {
      return denseOutput.evaluate(kernels, derivatives, points);
    }

    @Override
    public List<Box> getPatchBoxes() {
      List<Box> boxes = new ArrayList<>();
      for (DenseOutput.Slab slab : denseOutput.getSlabs()) {
        for (PiecewiseExpansion.Patch patch : slab.series().getPatches()) {
          Box box =
              getDomain()
                  .withRange(
                      getDomain().names().indexOf(Box.TIME),
                      Math.min(slab.from(), slab.to()),
                      Math.max(slab.from(), slab.to()));
          for (Box.Axis axis : patch.expansion().space().domain().axes()) {
            box = box.withRange(box.names().indexOf(axis.name()), axis.low(), axis.high());
          }
          boxes.add(box);
        }
      }
      return boxes;
    }

    @Override
    public List<Region> getSubdomains() {
      return denseOutput.getSlabs().getFirst().series().getSubdomains();
    }
  }

  /** A trained network. */
  record Trained(List<String> outputs, Network network) implements Solution {
    /** Copies the names. */
    public Trained {
      outputs = List.copyOf(outputs);
    }

    @Override
    public Box getDomain() {
      return network.architecture().domain();
    }

    @Override
    public boolean isDefinedAt(double[] point) {
      return getDomain().contains(point);
    }

    @Override
    public double[][] evaluate(
        KernelCache kernels, List<Derivative> derivatives, double[][] points) {
      return new Network(
              network.architecture(),
              network.parameters(),
              derivatives.stream()
                  .map(derivative ->
                      network.formulas().get(derivative.functionIndex()).diff(derivative.axes()))
                  .toList())
          .evaluate(kernels.getDevice(), points);
    }

    @Override
    public List<Box> getPatchBoxes() {
      return List.of(getDomain());
    }

    @Override
    public List<Region> getSubdomains() {
      return List.of();
    }
  }
}
