package io.bennu.engine.heat;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The samples of some seconds. Any thread may use it. */
final class Period {
  static final long MILLIS = 10_000;

  /**
   * Each tenant's sessions have samples of their own, or the weights would tell of other tenants.
   */
  record Source(long tableId, String tenant, Operation operation) {}

  /** In epoch milliseconds. */
  final long start;

  final Map<Source, Sample> samples = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();

  Period(long now) {
    start = startOf(now);
  }

  static long startOf(long millis) {
    return millis - Math.floorMod(millis, MILLIS);
  }

  Sample sampleOf(Source source) {
    return samples.computeIfAbsent(source, any -> new Sample(bytes));
  }

  /** Returns the bytes freed. */
  long thin() {
    long before = byteSize();
    samples.values().forEach(Sample::thin);
    return before - byteSize();
  }

  long byteSize() {
    return bytes.get() + (long) Sample.OWN_BYTES * samples.size();
  }
}
