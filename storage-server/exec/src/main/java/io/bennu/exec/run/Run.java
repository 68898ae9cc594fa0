package io.bennu.exec.run;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.error.SqlError;
import io.bennu.api.scan.TableReader;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What the operators of one run of a plan share. */
public final class Run {
  private final Bindings bindings;
  private final TableReader tables;
  private final BooleanSupplier cancelled;
  private final @Nullable IntFunction<Cursor> delegates;
  private final Workspace workspace;
  private @Nullable List<Runnable> closers;
  private @Nullable MemoryAccount memory;
  private @Nullable Run whole;
  private @Nullable Round round;
  private @Nullable LongConsumer spilled;
  private volatile boolean aborted;

  public Run(
      Bindings bindings,
      TableReader tables,
      BooleanSupplier cancelled,
      @Nullable IntFunction<Cursor> delegates,
      Workspace workspace) {
    this.bindings = bindings;
    this.tables = tables;
    this.cancelled = cancelled;
    this.delegates = delegates;
    this.workspace = workspace;
  }

  /** A run within this one, which is opened and closed on its own, at any time. */
  public Run part(@Nullable Round inRound) {
    return part(inRound, tables, spilled);
  }

  private Run part(@Nullable Round inRound, TableReader reader, @Nullable LongConsumer spills) {
    Run part = new Run(bindings, reader, this::isCancelled, delegates, workspace);
    part.whole = whole();
    part.round = inRound;
    part.spilled = spills;
    return part;
  }

  /** A part for one operator whose reads and spills are counted. It closes with this run. */
  public Run apart(TableReader reader, LongConsumer spills) {
    Run part = part(round, reader, spills);
    // Helper threads may count on another operator having asked for it while opening.
    part.memory();
    onClose(part::close);
    return part;
  }

  /**
   * Does some work in a part, which it then closes. An operator reads all of its input this way, so
   * that the input's memory and files are free again before its own rows are taken.
   */
  public <T> T consume(Function<Run, T> work) {
    Run part = part(round);
    try {
      return work.apply(part);
    } finally {
      part.close();
    }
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

  /** Only while opening. That of the whole run must be asked for before that of a part. */
  public MemoryAccount memory() {
    if (memory == null) {
      memory = whole == null
          ? new MemoryAccount(workspace, this::checkCancelled)
          : whole.memory().part(this::checkCancelled);
      if (spilled != null) {
        memory.tellSpills(spilled);
      }
    }
    return memory;
  }

  /** Waits for the workers, and releases everything. */
  public void close() {
    if (closers == null && memory == null) {
      return;
    }
    abort();
    RuntimeException failure = null;
    while (closers != null && !closers.isEmpty()) {
      try {
        closers.remove(closers.size() - 1).run();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (memory != null) {
      memory.close();
    }
    if (failure != null) {
      throw failure;
    }
  }
}
