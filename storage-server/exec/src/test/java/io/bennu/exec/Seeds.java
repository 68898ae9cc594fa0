package io.bennu.exec;

import io.bennu.api.io.Bytes;
import java.util.Random;
import java.util.function.Consumer;

/** Runs a property once for each of a range of seeds. -Dseed and -Dscale pick other ranges. */
final class Seeds {
  private Seeds() {}

  static void forEach(int count, Consumer<Random> property) {
    long first = Long.getLong("seed", 0);
    for (long seed = first; seed < first + count * Long.getLong("scale", 1); seed++) {
      try {
        property.accept(new Random(Bytes.mix(seed)));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("Failed with -Dseed=" + seed + ": " + e.getMessage(), e);
      }
    }
  }
}
