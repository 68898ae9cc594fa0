package io.bennu.exec.run;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.error.SqlError;
import io.bennu.api.scan.TableReader;
import io.bennu.exec.expr.Bindings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What the operators of one run of a plan share. */
public final class Run {
  private final Bindings bindings;
  private final TableReader tables;
  private final BooleanSupplier cancelled;
  private final @Nullable IntFunction<Cursor> delegates;
  private @Nullable List<Runnable> closers;
  private @Nullable MemoryAccount memory;
  private @Nullable Run whole;
  private @Nullable Round round;
  private volatile boolean aborted;

  public Run(
      Bindings bindings,
      TableReader tables,
      BooleanSupplier cancelled,
      @Nullable IntFunction<Cursor> delegates) {
    this.bindings = bindings;
    this.tables = tables;
    this.cancelled = cancelled;
    this.delegates = delegates;
  }

  /** A run within this one, which is opened and closed on its own, at any time. */
  public Run part(@Nullable Round inRound) {
    Run part = new Run(bindings, tables, this::isCancelled, delegates);
    part.whole = whole();
    part.round = inRound;
    return part;
  }

  /** The run of the whole plan. */
  public Run whole() {
    return whole == null ? this : whole;
  }

  /** Null outside the step of a recursion. */
  public @Nullable Round round() {
    return round;
  }

  public Bindings bindings() {
    return bindings;
  }

  public TableReader tables() {
    return tables;
  }

  /** If so, nothing may be read ahead: the caller uses their session between batches. */
  boolean hasDelegates() {
    return delegates != null;
  }

  public Cursor openDelegate(int index) {
    return requireNonNull(delegates).apply(index);
  }

  /** Any thread calls it between batches. */
  public void checkCancelled() {
    if (isCancelled()) {
      throw SqlError.CANCELLED.with("The statement was cancelled.");
    }
  }

  private boolean isCancelled() {
    return aborted || cancelled.getAsBoolean();
  }

  /** Makes the other threads stop at their next batch. */
  void abort() {
    aborted = true;
  }

  /** Only while opening. The latest runs first, so readers stop before what they read closes. */
  public void onClose(Runnable closer) {
    if (closers == null) {
      closers = new ArrayList<>();
    }
    closers.add(closer);
  }

  /** Only while opening. */
  public MemoryAccount memory() {
    if (memory == null) {
      memory = new MemoryAccount();
      onClose(memory::close);
    }
    return memory;
  }

  /** Waits for the workers, and releases everything. */
  public void close() {
    if (closers == null) {
      return;
    }
    abort();
    RuntimeException failure = null;
    while (!closers.isEmpty()) {
      try {
        closers.remove(closers.size() - 1).run();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
