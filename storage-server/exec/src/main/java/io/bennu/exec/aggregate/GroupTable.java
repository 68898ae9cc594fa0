package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Workers;
import io.bennu.exec.spill.Chunks;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.HashPartitions;
import io.bennu.exec.spill.MemoryAccount;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One thread's {@link Groups}, kept within the memory that it is allowed. When that runs out, the
 * accumulators that can do so spill. If the groups themselves are the burden, the table takes no
 * new ones, and their rows go to the overflow.
 */
final class GroupTable implements Workers.Sink {
  private final Grouping grouping;
  private final Run run;
  private final Overflow overflow;
  private final TableScan input;
  private final Kernel[] keys;
  private final MemoryAccount.Share memory;
  private @Nullable Groups groups;
  private boolean spilledState;

  /** Since its state was last spilled; each group counts as one. */
  private long rowsAdded;

  private boolean judged;

  /** Set once the table is full. */
  private @Nullable Known known;

  private HashPartitions.@Nullable Writer writer;

  /** The input is the one whose rows it gets as a sink. */
  GroupTable(Grouping grouping, Run run, Overflow overflow, TableScan input) {
    this.grouping = grouping;
    this.run = run;
    this.overflow = overflow;
    this.input = input;
    this.keys = Kernel.bindAll(grouping.keys, run.bindings());
    this.memory = run.memory().new Share(Grouping.USER);
    this.groups = new Groups(run.bindings(), grouping.keyTypes, grouping.calls);
  }

  private Groups groups() {
    return requireNonNull(groups);
  }

  boolean hasSpilledState() {
    return spilledState;
  }

  @Override
  public void add(Batch rows, int piece) {
    if (grouping.collects) {
      Chunks.forEach(
          rows, Batches.MAX_BYTES, (some, bytes) -> add(some, Batches.computed(some, keys), piece));
      return;
    }
    Batch keyValues = Batches.computed(rows, keys);
    if (overflow.scatters()) {
      putAside(rows, keyValues, piece);
      return;
    }
    add(rows, keyValues, piece);
    if (!judged && known == null && !spilledState && groups().size() >= Scatter.SAMPLE) {
      judged = true;
      if (Scatter.pays(input, piece, rowsAdded, groups().size(), keyValues)) {
        overflow.scatter(run.memory(), grouping.spilledTypes, input.rowEstimate());
      }
    }
  }

  void add(Batch rows, Batch keyValues, int piece) {
    if (known == null) {
      groups().add(rows, keyValues, piece);
      rowsAdded += rows.rowCount();
      if (!account() && groups().size() > 0 && !grouping.keyTypes.isEmpty()) {
        known = new Known();
      }
      return;
    }
    Batch rest = known.add(rows, keyValues, piece);
    if (rest.rowCount() > 0) {
      putAside(rest, keyValues, piece);
    }
  }

  private void putAside(Batch rows, Batch keyValues, int piece) {
    if (writer == null) {
      writer = overflow.open(run.memory(), grouping.spilledTypes, groups().byteSize())
      .new Writer(Grouping.USER);
    }
    writer.add(grouping.toSpill(rows, keyValues, piece), keyValues);
  }

  /** Counts the memory, with room for arrays to grow. False if there is none for more groups. */
  private boolean account() {
    long bytes = groups().byteSize();
    long spillable = 0;
    long chunked = 0;
    for (Spillable state : groups().spillables()) {
      spillable += state.spillableBytes();
      chunked += state.chunkedBytes();
    }
    if (memory.tryResize(chunked + Footprint.growingOnEachCore(bytes - chunked, rowsAdded))) {
      return true;
    }
    // Once the table is full, what little is allowed on top is worth gathering first.
    if (spillable > (known == null ? 0 : bytes / 8)) {
      spillState();
    } else {
      memory.resize(bytes);
    }
    return spillable > bytes / 2;
  }

  private void spillState() {
    groups().spillables().forEach(state -> state.spill(run));
    spilledState = true;
    rowsAdded = groups().size();
    memory.resize(groups().byteSize());
  }

  @Override
  public void finish() {
    if (writer != null) {
      writer.finish();
    }
    known = null;
  }

  /** Takes over the groups of another. */
  void absorb(GroupTable other) {
    if (spilledState || other.spilledState) {
      spillState();
      other.spillState();
    }
    memory.absorb(other.memory);
    rowsAdded += other.rowsAdded;
    groups().absorb(other.groups());
    other.groups = null;
    memory.resize(groups().byteSize());
  }

  /** The results, of a table that has spilled no state. */
  TableScan results() {
    KeyTable.Keys results = complete();
    return Slices.of(groups().size(), batchRows(), results);
  }

  /** Results may be copies of what the groups hold. */
  private int batchRows() {
    long fitting = (long) Batches.MAX_BYTES * groups().size() / (groups().byteSize() + 1);
    return (int) Math.max(1, Math.min(Batch.MAX_ROWS, fitting));
  }

  private KeyTable.Keys complete() {
    if (spilledState) {
      spillState();
    }
    KeyTable.Keys results = groups().results();
    memory.resize(groups().byteSize());
    return results;
  }

  /** Gives the results to an action, and then the memory back. */
  void takeResults(Consumer<Batch> action) {
    KeyTable.Keys results = complete();
    int batchRows = batchRows();
    for (int from = 0, to; from < groups().size(); from = to) {
      to = Math.min(groups().size(), from + batchRows);
      for (Spillable state : groups().spillables()) {
        to = state.resultsEnd(from, to);
      }
      action.accept(results.slice(from, to));
    }
    groups = null;
    memory.resize(0);
  }

  /** One thread's way to add rows to a table that takes no new groups. */
  final class Known {
    private final KeyTable.Lookup lookup = groups().keys().new Lookup(false);
    private final int[] found = new int[Batch.MAX_ROWS];
    private final int[] others = new int[Batch.MAX_ROWS];

    /** Adds the rows whose group is here, and returns the others, which may be none. */
    Batch add(Batch rows, Batch keyValues, int piece) {
      int[] ids = lookup.ids(keyValues.select(rows.selection(), rows.rowCount()));
      int count = Batches.numbered(rows, ids, true, found);
      if (count > 0 && !grouping.calls.isEmpty()) {
        synchronized (GroupTable.this) {
          groups().add(rows.select(found, count), ids, piece);
          rowsAdded += count;
          account();
        }
      }
      return rows.select(others, Batches.numbered(rows, ids, false, others));
    }
  }
}
