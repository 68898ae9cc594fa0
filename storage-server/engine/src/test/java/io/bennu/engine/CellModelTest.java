package io.bennu.engine;

import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of cells, with compactions, snapshots and losses of power. */
class CellModelTest {
  private static final int STEPS = 100;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("bennu.seeds", 6));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aRawTableReadsAsAMapOfVersionsDoes(long seed) {
    try (RawHistory history = new RawHistory(seed)) {
      for (int step = 0; step < 2 * STEPS; step++) {
        history.step();
      }
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aDynamicColumnReadsAsADeclaredOneDoes(long seed) {
    try (DynamicHistory history = new DynamicHistory(seed)) {
      for (int step = 0; step < STEPS; step++) {
        history.step();
      }
      history.declare();
      for (int step = 0; step < STEPS / 4; step++) {
        history.step();
      }
    }
  }
}
