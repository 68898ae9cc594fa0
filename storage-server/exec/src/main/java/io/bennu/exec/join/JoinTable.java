package io.bennu.exec.join;

import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.MemoryAccount;
import io.bennu.exec.run.Run;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The right rows of a join, chained by key. Once built, any thread may read it. */
final class JoinTable {
  /** The end of a chain. */
  static final int NO_ROW = -1;

  private final List<DataType> types;
  private final Batch rows;
  private final @Nullable KeyTable keys;

  /** By key id, the first row of its chain. Without keys there is one chain. */
  private final int[] firstRows;

  private final int[] nextRows;
  private boolean unique = true;
  private boolean idsAreRows = true;

  JoinTable(
      Run run,
      BatchStream input,
      List<DataType> types,
      List<Plan.JoinKey> joinKeys,
      Kernel[] kernels) {
    this.types = types;
    keys = joinKeys.isEmpty()
        ? null
        : new KeyTable(joinKeys.stream().map(key -> key.right().type()).toList());
    KeyTable.Lookup lookup = keys == null ? null : keys.new Lookup(true);
    MemoryAccount.Share memory = run.memory().new Share("A join");
    BatchBuilder held = new BatchBuilder(types, 0);
    int[] keyIds = Buffers.NO_INTS;
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      run.checkCancelled();
      int start = held.rowCount();
      if (start + batch.rowCount() > keyIds.length) {
        keyIds = Arrays.copyOf(keyIds, Math.addExact(start + start / 2, batch.rowCount()));
      }
      long index = 2L * Integer.BYTES * keyIds.length + (keys == null ? 0 : keys.byteSize());
      memory.resize(held.byteSize() + batch.byteSize() + index);
      held.append(batch);
      if (lookup != null) {
        number(keysOf(batch, kernels), joinKeys, lookup, keyIds, start);
      }
    }
    rows = held.batch();
    firstRows = new int[keys == null ? 1 : keys.size()];
    Arrays.fill(firstRows, NO_ROW);
    nextRows = keyIds;
    for (int row = rows.rowCount() - 1; row >= 0; row--) {
      int key = keyIds[row];
      idsAreRows &= key == row;
      if (key >= 0) {
        unique &= firstRows[key] == NO_ROW;
        nextRows[row] = firstRows[key];
        firstRows[key] = row;
      }
    }
  }

  static Batch keysOf(Batch rows, Kernel[] kernels) {
    return Batches.withColumns(rows, kernels.length, key -> kernels[key].evaluate(rows));
  }

  /** A key with a NULL that matches nothing gets no id, so a probe cannot find it. */
  private static void number(
      Batch all, List<Plan.JoinKey> joinKeys, KeyTable.Lookup lookup, int[] keyIds, int start) {
    Batch usable = all;
    for (int key = 0; key < joinKeys.size(); key++) {
      if (!joinKeys.get(key).nullsMatch() && all.column(key).nulls() != null) {
        usable = Batches.withoutNulls(usable, all.column(key), new int[all.rowCount()]);
      }
    }
    int[] ids = lookup.ids(usable);
    int seen = 0;
    for (int row = 0; row < all.rowCount(); row++) {
      int position = all.position(row);
      boolean hasId = seen < usable.rowCount() && usable.position(seen) == position;
      keyIds[start + row] = hasId ? ids[position] : NO_ROW;
      seen += hasId ? 1 : 0;
    }
  }

  List<DataType> types() {
    return types;
  }

  /** All of the rows, which may be more than {@link Batch#MAX_ROWS}. */
  Batch rows() {
    return rows;
  }

  int rowCount() {
    return rows.rowCount();
  }

  /** Whether no key has two rows. */
  boolean isUnique() {
    return unique;
  }

  /** Whether each key's id is the number of its only row, as is usual for a primary key. */
  boolean idsAreRows() {
    return idsAreRows;
  }

  /** Null if the join has no keys. */
  KeyTable.@Nullable Lookup newLookup() {
    return keys == null ? null : keys.new Lookup(false);
  }

  int firstRow(int keyId) {
    return keyId < 0 ? NO_ROW : firstRows[keyId];
  }

  int nextRow(int row) {
    return nextRows[row];
  }
}
