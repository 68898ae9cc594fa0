package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.memory.MemoryBudget.Use;
import io.bennu.api.memory.Patience;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Measures the statement that this thread is planning, with the views that it reads, and reserves
 * the memory for that. Large statements take turns, so that none waits for another that waits too.
 * Outside of {@link #during}, nothing is counted.
 */
public final class StatementSize {
  /** What a token, and a term that is made of tokens, keep in use until the plan is done. */
  private static final int TOKEN_BYTES = 150;

  private static final int TERM_BYTES = 300;

  /** A text is copied as it is read, as a literal and for the key of its plan. */
  private static final int CHARACTER_BYTES = 3;

  private static final MemoryBudget BUDGET = MemoryBudget.PROCESS;

  /** Memory is reserved in steps of this size. A statement that needs less is not large. */
  private static final long STEP = BUDGET.total() / 64;

  private static final Semaphore TURN = new Semaphore(1, true);
  private static final ThreadLocal<@Nullable StatementSize> CURRENT = new ThreadLocal<>();

  private long tokens;
  private long bytes;
  private long reserved;
  private int queryDepth;
  private boolean hasTurn;

  private StatementSize() {}

  /** Runs the planning of a text. Within another, it counts as part of that one. */
  public static <T> T during(String sql, Supplier<T> planning) {
    if (CURRENT.get() != null) {
      return planning.get();
    }
    SqlLimits.LENGTH.check(sql.length());
    StatementSize size = new StatementSize();
    CURRENT.set(size);
    try {
      // One that may prove large waits before it holds anything.
      if ((long) sql.length() * TOKEN_BYTES > STEP) {
        size.takeTurn();
      }
      size.add((long) sql.length() * CHARACTER_BYTES);
      return planning.get();
    } finally {
      CURRENT.set(null);
      size.release();
    }
  }

  static void addToken() {
    StatementSize size = CURRENT.get();
    if (size != null) {
      size.tokens++;
      size.add(TOKEN_BYTES);
    }
  }

  /** Counts expressions or columns that are about to be made. */
  public static void addTerms(long count) {
    StatementSize size = CURRENT.get();
    if (size != null) {
      size.add(count * TERM_BYTES);
    }
  }

  /** The most terms that an expression may grow to, where its forms repeat an operand. */
  public static int mostTerms() {
    StatementSize size = CURRENT.get();
    long tokens = size == null ? SqlLimits.TOKENS.most() : size.tokens;
    return (int) Math.min(Integer.MAX_VALUE, SqlLimits.REPEATED_TERMS.most() + 8 * tokens);
  }

  /** Runs the step for a query that the one in hand reads. */
  public static <T> T inInnerQuery(Supplier<T> step) {
    StatementSize size = CURRENT.get();
    if (size == null) {
      return step.get();
    }
    try {
      SqlLimits.QUERY_CHAIN.check(++size.queryDepth);
      return step.get();
    } finally {
      size.queryDepth--;
    }
  }

  private void add(long more) {
    bytes += more;
    if (bytes - reserved >= STEP) {
      reserve();
    }
  }

  private void reserve() {
    if (bytes > BUDGET.limit(Use.PLANNING)) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The statement needs more than %d MB to be planned, a third of the heap. Split it up, bind its values in a batch, or raise -Xmx."
              .formatted(BUDGET.limit(Use.PLANNING) >> 20));
    }
    takeTurn();
    if (!Patience.until(() -> BUDGET.tryReserve(Use.PLANNING, bytes - reserved))) {
      throw busy();
    }
    reserved = bytes;
  }

  private void takeTurn() {
    hasTurn = hasTurn || Patience.acquire(TURN, 1);
    if (!hasTurn) {
      throw busy();
    }
  }

  private static BennuException busy() {
    return Patience.exhausted("A large statement");
  }

  private void release() {
    if (hasTurn) {
      BUDGET.release(Use.PLANNING, reserved);
      TURN.release();
    }
  }
}
