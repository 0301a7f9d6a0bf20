package org.ulmus.timestepping;

/**
 * The modes of the linearized equations that matter to one step. Rates are per unit time.
 *
 * @param growthRate the largest rate that the step must resolve, or 0 if no mode grows
 * @param oscillationGrowthRate the growth rate of the least damped oscillation that the step does
 *     not resolve; negative infinity if there is none
 * @param minUnresolvedFrequency the lowest angular frequency of such an oscillation
 * @param isIllPosed whether the growth rate still increases with the wavenumber at the resolution
 *     of the mesh
 */
record ModeSpectrum(
    double growthRate,
    double oscillationGrowthRate,
    double minUnresolvedFrequency,
    boolean isIllPosed) {
  boolean hasUnresolvedOscillation() {
    return oscillationGrowthRate > Double.NEGATIVE_INFINITY;
  }
}
