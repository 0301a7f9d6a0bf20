package org.ulmus.instrumentation;

/** The parts of a solve that are timed separately. Their lower-case names are the report's keys. */
public enum Phase {
  /** Symbolic analysis, geometry, and whatever belongs to no other phase. */
  SETUP,
  /** Sampling points and features, and evaluating rows, residuals and gradients. */
  ASSEMBLY,
  /** Matrix factorizations, and solves with their factors. */
  FACTORIZATION,
  /** Validation and error estimation, with the assembly and solves that only they need. */
  ESTIMATION,
  /** Choosing the next mesh, and transferring the solution to it. */
  REFINEMENT
}
