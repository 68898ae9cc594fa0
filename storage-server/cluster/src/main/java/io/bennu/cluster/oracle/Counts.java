package io.bennu.cluster.oracle;

import io.bennu.cluster.base.Cell;
import java.util.HashMap;
import java.util.Map;

/** The counters of sequences. Each is stored at or ahead of where it is. */
final class Counts {
  private static final class Counter {
    /** Its cell's timestamp. One that was forgotten cannot come back at the same place. */
    final long birth;

    long value;
    long reserved;
    long storedIn;

    Counter(long birth, long value) {
      this.birth = birth;
      this.value = value;
      reserved = value;
    }
  }

  private final SystemLog log;
  private final Tenure tenure;
  private final Map<Long, Counter> counters = new HashMap<>();

  Counts(SystemLog log, Tenure tenure) {
    this.log = log;
    this.tenure = tenure;
  }

  /** Takes a counter's cells newest first. */
  void restore(Cell cell) {
    long id = SystemCells.number(cell.qualifier());
    if (counters.putIfAbsent(id, new Counter(cell.timestamp(), SystemCells.longValue(cell)))
        != null) {
      log.delete(cell);
    }
  }

  /** As {@link Oracle#count}, but the result counts only after {@link #awaitStored}. */
  long add(long id, long amount, long limit, long ahead) {
    Counter known = counters.get(id);
    long before = known == null ? 0 : known.value;
    if (amount > 0 && limit >= before && amount <= limit - before) {
      Counter counter = counter(id);
      counter.value += amount;
      if (counter.value > counter.reserved) {
        store(id, counter, counter.value + Math.max(0, Math.min(ahead, limit - counter.value)));
      }
    }
    return before;
  }

  void awaitStored(long id) {
    Counter counter = counters.get(id);
    log.awaitBatch(counter == null ? 0 : counter.storedIn);
  }

  void set(long id, long value) {
    if (value != 0 || counters.containsKey(id)) {
      Counter counter = counter(id);
      counter.value = value;
      store(id, counter, value);
      if (value == 0) {
        counters.remove(id);
        log.delete(SystemCells.counter(id, counter.birth, 0));
      }
    }
  }

  private Counter counter(long id) {
    return counters.computeIfAbsent(id, unused -> new Counter(tenure.take(1), 0));
  }

  private void store(long id, Counter counter, long reserved) {
    counter.reserved = reserved;
    log.putState(SystemCells.counter(id, counter.birth, reserved));
    tenure.cover();
    log.force();
    counter.storedIn = log.tail();
  }
}
