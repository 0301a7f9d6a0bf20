package org.ulmus.fit;

/**
 * The state of an adaptive solve after one iteration.
 *
 * @param round the iteration number, starting at 1
 * @param steps the number of time steps if the iteration was an integration run; otherwise 0
 * @param patches the number of patches; for an integration run, the maximum over its steps
 * @param features the number of features per unknown, summed over all patches
 * @param residual the relative residual at validation points
 * @param errorEstimate the estimated relative error
 */
public record Progress(
    int round, int steps, int patches, int features, double residual, double errorEstimate) {}
