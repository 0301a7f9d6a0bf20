package org.ulmus.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** The processor's widest vector species, in constants that C2 can fold. */
final class Species {
  static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
  static final int LANES = SPECIES.length();

  /**
   * Every vector is cast to this class before it is stored. C2 compiles a store to one instruction
   * only if it knows the vector's exact class. Without the cast, that depends on a type profile,
   * which may be missing after startup or polluted by the host application's vector code.
   */
  static final Class<? extends DoubleVector> EXACT_CLASS = DoubleVector.zero(SPECIES).getClass();

  private Species() {}
}
