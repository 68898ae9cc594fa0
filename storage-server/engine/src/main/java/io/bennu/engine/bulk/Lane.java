package io.bennu.engine.bulk;

import io.bennu.api.Bisection;
import io.bennu.api.key.Key;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.sort.ExternalSort;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts rows whose last columns are a step and a key, and gathers them again without the key. */
final class Lane {
  private final ExternalSort sort;
  private final List<DataType> takenTypes;
  private final int keyColumn;
  private @Nullable BatchStream sorted;
  private @Nullable Batch batch;
  private int row;
  private BatchBuilder taken;

  Lane(MemoryAccount memory, List<DataType> types) {
    this.keyColumn = types.size() - 1;
    this.sort = new ExternalSort(memory, types, List.of(new Plan.SortKey(keyColumn, false, true)));
    this.takenTypes = types.subList(0, keyColumn);
    this.taken = new BatchBuilder(takenTypes, 0);
  }

  void add(Batch rows) {
    sort.add(rows);
  }

  private @Nullable Batch current() {
    if (sorted == null) {
      sorted = sort.sorted();
      batch = sorted.next();
    }
    while (batch != null && row == batch.rowCount()) {
      batch = sorted.next();
      row = 0;
    }
    return batch;
  }

  /** The key of a row that is at hand, at most so many rows on; {@link Key#MAX} at the end. */
  Key keyAhead(int rows) {
    Batch rest = current();
    return rest == null ? Key.MAX : keyAt(rest, Math.min(rest.rowCount(), row + rows) - 1);
  }

  private Key keyAt(Batch rows, int index) {
    return KeySearch.keyAt((BytesVector) rows.column(keyColumn), rows.position(index));
  }

  /** Adds the rows up to and with this key to the piece, and returns that. */
  BatchBuilder takeThrough(Key bound) {
    int repeatsStart = -1;
    long repeatedStep = -1;
    for (Batch rows; (rows = current()) != null; ) {
      int end = endOf(rows, bound);
      if (end == row) {
        break;
      }
      // A key may be written any number of times, and a later row of a step overrides an earlier.
      long step = stepAt(rows, row);
      boolean repeats = keyAt(rows, row).equals(bound) && step == stepAt(rows, end - 1);
      if (repeats && step == repeatedStep) {
        taken.truncate(repeatsStart + 1);
      } else {
        repeatsStart = taken.rowCount();
        repeatedStep = repeats ? step : -1;
      }
      taken.append(Batches.slice(rows, row, end));
      row = end;
    }
    return taken;
  }

  private long stepAt(Batch rows, int index) {
    return ((LongVector) rows.column(keyColumn - 1)).values()[rows.position(index)];
  }

  /** The first row from the current one on whose key is above the bound. */
  private int endOf(Batch rows, Key bound) {
    BytesVector keys = (BytesVector) rows.column(keyColumn);
    return Bisection.first(row, rows.rowCount(), index -> {
      int position = rows.position(index);
      return bound.compareTo(keys.data(), keys.start(position), keys.end(position)) < 0;
    });
  }

  Batch endPiece() {
    Batch piece = taken.batch();
    if (piece.size() > 0) {
      taken = new BatchBuilder(takenTypes, piece.size());
    }
    return piece;
  }
}
