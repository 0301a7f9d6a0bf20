package org.ulmus.train;

/**
 * The state of training after one step.
 *
 * @param step the step number, starting at 1
 * @param mostSteps the maximum step count
 * @param loss the loss and its components
 */
public record TrainingStep(int step, int mostSteps, Loss loss) {}
