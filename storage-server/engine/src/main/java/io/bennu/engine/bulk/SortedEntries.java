package io.bennu.engine.bulk;

import io.bennu.api.catalog.Index;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.constraint.EntryWrites;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.exec.index.EntryChanges;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One commit's changes to an index, put in the index's order on disk. All that happens to one key
 * then lies in one piece, so a unique index is judged as the whole commit leaves it.
 */
public final class SortedEntries implements AutoCloseable {
  private static final int REMOVED = 0;
  private static final int ADDED = 1;
  private static final int REWRITTEN = 2;

  private final Table table;
  private final Table storage;
  private final Index index;
  private final Lanes<Integer> lanes;
  private final KeySample sample = new KeySample();

  /** Whether the sorted rows end in a column of timestamps, by lane. */
  private final boolean[] dated = new boolean[REWRITTEN + 1];

  public SortedEntries(Table table, Table storage, Index index, Scratch scratch) {
    this.table = table;
    this.storage = storage;
    this.index = index;
    this.lanes = new Lanes<>(scratch);
  }

  /** Of the entries so far. */
  public KeySample sample() {
    return sample;
  }

  /** The one that the index is of. */
  Table table() {
    return table;
  }

  /** No row may be in two calls. */
  public void add(EntryChanges changes) {
    @Nullable KeyedWrite[] writes = new EntryWrites(changes, storage).inOrder();
    for (int lane = 0; lane < writes.length; lane++) {
      KeyedWrite write = writes[lane];
      if (write != null) {
        long[] timestamps = write.chosenTimestamps();
        dated[lane] = timestamps != null;
        Batch rows = timestamps == null
            ? write.rows()
            : Lanes.extended(write.rows(), new LongVector(timestamps, null));
        lanes.add(lane, rows, write.keys(), 0);
        sample.add(write);
      }
    }
  }

  /**
   * Refuses duplicates, and gives the entries a piece at a time. The index must stand still.
   *
   * @param nowMillis the time at which the stored entries may have expired
   */
  public void drain(long nowMillis, Consumer<EntryWrites> action) {
    drainUnchecked(piece -> {
      piece.requireUnique(table, nowMillis);
      action.accept(piece);
    });
  }

  /** Likewise, but leaves it to the caller to refuse duplicates. */
  public void drainUnchecked(Consumer<EntryWrites> action) {
    for (var piece = lanes.nextPiece(); !piece.isEmpty(); piece = lanes.nextPiece()) {
      action.accept(new EntryWrites(
          index,
          storage,
          entries(piece, REMOVED),
          entries(piece, ADDED),
          entries(piece, REWRITTEN)));
    }
  }

  private EntryChanges.@Nullable Entries entries(Map<Integer, Lanes.Rows> piece, int lane) {
    Lanes.Rows rows = piece.get(lane);
    if (rows == null) {
      return null;
    }
    Batch values = rows.values();
    int last = values.width() - 1;
    return dated[lane]
        ? new EntryChanges.Entries(
            Lanes.firstColumns(values, last), ((LongVector) values.column(last)).values())
        : new EntryChanges.Entries(values, null);
  }

  @Override
  public void close() {
    lanes.close();
  }
}
