package io.bennu.api.memory;

import static io.bennu.api.memory.MemoryBudget.Use.BUFFERS;
import static io.bennu.api.memory.MemoryBudget.Use.COMMITS;
import static io.bennu.api.memory.MemoryBudget.Use.DELTAS;
import static io.bennu.api.memory.MemoryBudget.Use.QUERIES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget budget = new MemoryBudget(1000);

  @Test
  void aUseStopsAtItsLimit() {
    assertThat(budget.tryReserve(QUERIES, 700)).isTrue();
    assertThat(budget.tryReserve(QUERIES, 1)).isFalse();
    assertThat(budget.reserved(QUERIES)).isEqualTo(700);
    budget.release(QUERIES, 1);
    assertThat(budget.tryReserve(QUERIES, 1)).isTrue();
  }

  @Test
  void othersCannotTakeAUsesLastTenth() {
    assertThat(budget.tryReserve(COMMITS, 750)).isTrue();
    assertThat(budget.tryReserve(DELTAS, 250)).isTrue();
    assertThat(budget.tryReserve(DELTAS, 1)).isFalse();
    assertThat(budget.available(BUFFERS)).isEqualTo(100);
    assertThat(budget.tryReserve(BUFFERS, 100)).isTrue();
    assertThat(budget.tryReserve(BUFFERS, 1)).isFalse();
    assertThat(budget.free()).isZero();
  }

  @Test
  void theCacheHearsOfLargeChangesOnly() {
    List<Long> heard = new ArrayList<>();
    budget.giveRestTo(heard::add);
    budget.reserve(DELTAS, 10);
    budget.reserve(DELTAS, 390);
    budget.release(DELTAS, 400);
    assertThat(heard).containsExactly(1000L, 600L, 1000L);
  }
}
