package io.bennu.exec.run;

import io.bennu.api.error.SqlError;
import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One run's use of the memory that all sorts, joins and groupings in the JVM share. */
public final class MemoryAccount {
  private static final long BUDGET = Runtime.getRuntime().maxMemory() / 3;

  /** Memory is counted in whole units, so that small queries never touch the shared counter. */
  private static final long UNIT = 64 << 10;

  private static final AtomicLong USED = new AtomicLong();

  /** Takes back the memory of a cursor that was dropped without being closed. */
  private static final Cleaner CLEANER = Cleaner.create();

  private final AtomicLong held = new AtomicLong();
  private Cleaner.@Nullable Cleanable release;

  MemoryAccount() {}

  /** The bytes that all runs hold now. */
  public static long inUse() {
    return USED.get();
  }

  private synchronized void add(long bytes, String user) {
    if (release == null) {
      AtomicLong balance = held;
      release = CLEANER.register(this, () -> USED.addAndGet(-balance.getAndSet(0)));
    }
    if (USED.addAndGet(bytes) > BUDGET && bytes > 0) {
      USED.addAndGet(-bytes);
      throw SqlError.OUT_OF_MEMORY.with(
          "%s needs more than the %d MB that running queries share. Filter or limit its rows, or give the JVM a larger heap (-Xmx)."
              .formatted(user, BUDGET >> 20));
    }
    held.addAndGet(bytes);
  }

  synchronized void close() {
    if (release != null) {
      release.clean();
    }
  }

  /** The memory of one structure, for one thread at a time. */
  public final class Share {
    private final String user;
    private long counted;

    /** The user is named in the error, as in "A sort". */
    public Share(String user) {
      this.user = user;
    }

    /** States its size now, or fails with {@link SqlError#OUT_OF_MEMORY}. */
    public void resize(long bytes) {
      long rounded = bytes / UNIT * UNIT;
      if (rounded != counted) {
        add(rounded - counted, user);
        counted = rounded;
      }
    }
  }
}
