package io.bennu.hbase.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.memory.MemoryBudget;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CrowdingTest {
  private static final int MB = 1 << 20;

  private final Crowding crowding = new Crowding(2, 320L * MB);

  private List<String> others() {
    return Arrays.asList(
        crowding.admit(true, 1, () -> "door"),
        crowding.admit(false, 1, () -> "small"),
        crowding.admit(false, 5 * MB, () -> "large"));
  }

  @Test
  void aRequestKeepsOutOnlyThoseThatNeedWhatItHolds() {
    assertThat(crowding.admit(true, 1, this::others)).containsExactly(null, "small", "large");
    assertThat(crowding.admit(false, 200 * MB, this::others))
        .containsExactly("door", "small", null);
    assertThat(crowding.admit(false, 5 * MB, this::others)).doesNotContainNull();
  }

  @Test
  void aRegionServerLeavesMostOfItsHeapToHBase() {
    assertThat(budgetOf(32L << 30)).isEqualTo(4L << 30);
    assertThat(budgetOf(2L << 30)).isEqualTo(600L << 20);
    assertThat(budgetOf(600L << 20)).isEqualTo(400L << 20);
  }

  private static long budgetOf(long heap) {
    MemoryBudget budget = new MemoryBudget(heap / 3 * 2);
    Crowding.fit(budget, heap);
    return budget.total();
  }
}
