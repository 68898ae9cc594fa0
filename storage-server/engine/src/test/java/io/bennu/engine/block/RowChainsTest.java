package io.bennu.engine.block;

import static io.bennu.engine.block.ChangeList.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RowChainsTest {
  private static final int CHANGES = 10_000;
  private static final int HOT_ROW = 70_000;
  private static final int RARE = 4;

  @Test
  void findsAnOldChangeOfAHotRowInFewSteps() {
    RowChains chains = new RowChains(CHANGES, 100_000);
    for (int index = 0; index < CHANGES; index++) {
      chains.add(index, index % 5 == 0 ? index : HOT_ROW, index == 101 ? RARE : 1 + index % 2);
    }

    int steps = 0;
    int index = chains.skipWithout(chains.last(HOT_ROW), RARE);
    for (; index > 101; index = chains.skipWithout(chains.previous(index), RARE)) {
      steps++;
    }

    assertThat(index).isEqualTo(101);
    assertThat(steps).isLessThan(16);
    assertThat(chains.skipWithout(chains.previous(101), RARE)).isEqualTo(NONE);
    assertThat(chains.grown(2 * CHANGES, 200_000).last(35)).isEqualTo(35);
  }
}
