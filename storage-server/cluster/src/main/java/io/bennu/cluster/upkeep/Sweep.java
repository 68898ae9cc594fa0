package io.bennu.cluster.upkeep;

import io.bennu.cluster.front.Front;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The rounds of the server that runs the oracle. Two at once do no harm. */
final class Sweep {
  /** Until then a flush may well settle a cell, which costs no further write. */
  private static final long LAG =
      CommitClock.lastCommitAt(Duration.ofMinutes(10).toMillis());

  /** For this long an idle database's regions are left alone. */
  private static final long IDLE_LAG =
      CommitClock.lastCommitAt(Duration.ofDays(1).toMillis());

  private final BooleanSupplier closed;
  private long lastTick;
  private long lastWork;

  Sweep(BooleanSupplier closed) {
    this.closed = closed;
  }

  /** @param eager whether to settle all that is decided, however young */
  synchronized void round(Front front, long forgottenBelow, boolean eager) {
    front.catchUp();
    lastWork = front.published() == lastTick ? lastWork : front.published();
    Oracle.Marks marks = front.oracle().marks();
    front.tick();
    lastTick = front.published();
    long below =
        eager ? marks.oldestTransaction() : Math.min(marks.oldestTransaction(), lastTick - LAG);
    try {
      if (eager || below - forgottenBelow >= (lastWork < forgottenBelow ? IDLE_LAG : LAG)) {
        settle(front, forgottenBelow, below);
      }
    } finally {
      new Purge(front).run(marks.oldestRead(), closed);
    }
  }

  /** The catalog has every table that those transactions have committed to. */
  private void settle(Front front, long from, long below) {
    for (Table table : List.copyOf(front.catalog().all())) {
      if (!table.isPurged() && !table.isForeign()) {
        Settler.settle(front, table, from, below, closed);
      }
    }
    front.oracle().forget(below);
  }
}
