package io.bennu.api.memory;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for memory that other work holds, but not for ever. An interrupt is kept for later. */
public final class Patience {
  private static final int SECONDS = 20;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private Patience() {}

  /** Tries again and again. Returns false if the time ran out. */
  public static boolean until(BooleanSupplier attempt) {
    long start = System.nanoTime();
    while (!attempt.getAsBoolean()) {
      if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(SECONDS)) {
        return false;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return true;
  }

  /** Takes permits in turn. Returns false if the time ran out. */
  public static boolean acquire(Semaphore semaphore, int permits) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return semaphore.tryAcquire(permits, deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The error for work that has waited in vain. It is named as in "A sort". */
  public static BennuException exhausted(String work) {
    return SqlError.OUT_OF_MEMORY.with(
        "%s has waited %d seconds for memory that other work holds. Try again later, or give the JVM a larger heap (-Xmx)."
            .formatted(work, SECONDS));
  }
}
