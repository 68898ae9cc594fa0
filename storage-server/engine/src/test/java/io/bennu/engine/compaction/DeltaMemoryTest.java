package io.bennu.engine.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.MemoryBudget.Use;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DeltaMemoryTest {
  private static final long MEGABYTE = 1 << 20;
  private static final long BATCH_BYTES = 100_000;

  private final MemoryBudget budget = new MemoryBudget(340 * MEGABYTE);
  private final AtomicLong now = new AtomicLong();
  private final DeltaMemory memory = new DeltaMemory(budget, 100 * MEGABYTE, now::get);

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
  void aWriterThatOutrunsTheFlushesGoesEvenly() {
    memory.add(memory.tabletLimit());
    flushBesideWriter(1_000_000);
    List<Long> delays = flushBesideWriter(1_000_000);

    assertThat(delays).hasSizeGreaterThan(100).allMatch(delay -> delay < 150_000_000);
  }

  @Test
  void aWriterThatIsSlowerThanTheFlushesIsNotDelayed() {
    memory.add(memory.tabletLimit());
    flushBesideWriter(30_000_000);

    assertThat(flushBesideWriter(30_000_000)).containsOnly(0L);
  }

  /** One flush of all there is, which takes a second for 10 MB. Returns the writer's delays. */
  private List<Long> flushBesideWriter(long nanosPerBatch) {
    long flushed = budget.reserved(Use.DELTAS);
    List<Long> delays = new ArrayList<>();
    memory.pace().start(Depth.MINOR, flushed);
    for (long end = now.get() + 100 * flushed; now.get() < end; memory.add(2 * BATCH_BYTES)) {
      assertThat(memory.isFullFor(BATCH_BYTES)).isFalse();
      delays.add(memory.delayNanos(BATCH_BYTES));
      now.addAndGet(nanosPerBatch + delays.get(delays.size() - 1));
    }
    memory.add(-flushed);
    memory.pace().end();
    return delays;
  }

  @Test
  void makesDoWithLessWhileOthersHoldTheBudget() {
    budget.reserve(Use.QUERIES, 280 * MEGABYTE);
    assertThat(memory.limit()).isEqualTo(60 * MEGABYTE);

    budget.reserve(Use.COMMITS, 60 * MEGABYTE);
    assertThat(memory.limit()).isEqualTo(34 * MEGABYTE);
  }
}
