package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** The fake clock, which also numbers the model's commits. */
final class Clock {
  static final long START = 1_579_000_001_000L;

  private final List<Long> eventful = new ArrayList<>(List.of(START));
  private final AtomicLong now = new AtomicLong(START);
  private final LongConsumer listener;
  private long commits;

  /** The listener is told each time that it shows. */
  Clock(LongConsumer listener) {
    this.listener = listener;
    listener.accept(START);
  }

  long now() {
    return now.get();
  }

  void advance(long millis) {
    listener.accept(now.addAndGet(millis));
  }

  Stamp commit() {
    note(now());
    return new Stamp(now(), ++commits);
  }

  void note(long time) {
    eventful.add(time);
  }

  /** Mostly a recent time at which something was written or may expire, or one beside it. */
  long anyTime(Random random) {
    int back = random.nextInt(Math.min(eventful.size(), random.nextInt(3) == 0 ? 1_000 : 8));
    long time = eventful.get(eventful.size() - 1 - back) + random.nextInt(3) - 1;
    return switch (random.nextInt(8)) {
      case 0 -> time + Rules.TTLS[random.nextInt(Rules.TTLS.length)];
      case 1 -> time - random.nextInt(100);
      default -> time;
    };
  }

  long pastTime(Random random) {
    return Math.min(now(), anyTime(random));
  }
}
