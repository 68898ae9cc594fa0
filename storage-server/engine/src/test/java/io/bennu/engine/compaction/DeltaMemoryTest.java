package io.bennu.engine.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.MemoryBudget.Use;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DeltaMemoryTest {
  private static final long MEGABYTE = 1 << 20;
  private static final long BATCH_BYTES = 100_000;

  private final MemoryBudget budget = new MemoryBudget(340 * MEGABYTE);
  private final DeltaMemory memory = new DeltaMemory(budget, 100 * MEGABYTE);

  @Test
  void delaysNoWriterWhileCompactionKeepsUp() {
    memory.add(70 * MEGABYTE);

    assertThat(memory.isFlushDue()).isTrue();
    assertThat(memory.delayNanos(BATCH_BYTES)).isZero();
    assertThat(budget.reserved(Use.DELTAS)).isEqualTo(70 * MEGABYTE);
  }

  @Test
  void aWriterGoesOnForSecondsWithoutAnyFlush() {
    Duration total = Duration.ZERO;
    for (; !memory.isFullFor(BATCH_BYTES); memory.add(2 * BATCH_BYTES)) {
      Duration delay = Duration.ofNanos(memory.delayNanos(BATCH_BYTES));
      assertThat(delay).isLessThan(Duration.ofMillis(500));
      total = total.plus(delay);
    }

    assertThat(total).isGreaterThan(Duration.ofSeconds(5));
  }

  @Test
  void makesDoWithLessWhileOthersHoldTheBudget() {
    budget.reserve(Use.QUERIES, 280 * MEGABYTE);
    assertThat(memory.limit()).isEqualTo(60 * MEGABYTE);

    budget.reserve(Use.COMMITS, 60 * MEGABYTE);
    assertThat(memory.limit()).isEqualTo(34 * MEGABYTE);
  }
}
