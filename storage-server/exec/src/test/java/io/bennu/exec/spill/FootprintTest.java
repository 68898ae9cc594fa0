package io.bennu.exec.spill;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FootprintTest {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  @Test
  void noBudgetLetsATableOfShortRowsGrowIntoHugeArrays() {
    long large = HEAP / 16;
    assertThat(Footprint.growing(large, large / 20)).isGreaterThan(HEAP);
    assertThat(Footprint.growingOnEachCore(large, large / 20)).isGreaterThan(HEAP);
    assertThat(Footprint.growingOnEachCore(100_000, 5_000)).isEqualTo(150_000);
  }
}
