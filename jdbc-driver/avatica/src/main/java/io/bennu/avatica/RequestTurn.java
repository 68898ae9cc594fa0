package io.bennu.avatica;

import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.Patience;
import java.util.concurrent.Semaphore;

/**
 * One request's turn to be decoded and run, which takes many times the memory of its body. Small
 * requests need none, and those of all servers in the process share a quarter of the heap.
 */
final class RequestTurn implements AutoCloseable {
  private static final int EXPANSION = 12;
  private static final int UNIT = 1 << 20;
  private static final int UNITS = (int) Math.max(1, Runtime.getRuntime().maxMemory() / 4 / UNIT);
  private static final Semaphore FREE = new Semaphore(UNITS, true);

  private int units;

  /** Waits for its turn, and returns the body. */
  byte[] admit(byte[] body) {
    int needed = (int) Math.min(UNITS, (long) body.length * EXPANSION / UNIT);
    if (needed > 0) {
      if (!Patience.acquire(FREE, needed)) {
        throw Patience.exhausted("A large request");
      }
      units = needed;
      MemoryBudget.PROCESS.reserve(MemoryBudget.Use.REQUESTS, (long) units * UNIT);
    }
    return body;
  }

  @Override
  public void close() {
    if (units > 0) {
      MemoryBudget.PROCESS.release(MemoryBudget.Use.REQUESTS, (long) units * UNIT);
      FREE.release(units);
    }
  }
}
