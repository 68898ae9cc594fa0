package io.bennu.exec.operator;

import static java.util.Objects.requireNonNull;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.HashPartitions;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpilledRows;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a recursive UNION has given, so that it can drop them when they come again. Once
 * they are too many for memory they lie in partitions on disk. A round's rows are then put aside in
 * the same partitions, and tested together when the round ends.
 */
final class SeenRows {
  private final MemoryAccount account;
  private final MemoryAccount.Share memory;
  private final List<DataType> types;
  private KeyTable table;
  private KeyTable.Lookup adder;
  private int[] selection = Buffers.NO_INTS;
  private @Nullable HashPartitions spilled;
  private @Nullable HashPartitions aside;
  private HashPartitions.@Nullable Writer asideWriter;

  SeenRows(MemoryAccount account, List<DataType> types) {
    this.account = account;
    this.memory = account.new Share(RecursiveNode.USER);
    this.types = types;
    this.table = new KeyTable(types);
    this.adder = table.new Lookup(true);
  }

  /** The rows that are known at once to be new, which may be none. */
  Batch unseen(Batch rows) {
    if (spilled == null && !hasRoomFor(rows)) {
      spill();
    }
    if (spilled != null) {
      if (asideWriter == null) {
        aside = new HashPartitions(account, types, spilled.count(), 0);
        asideWriter = aside.new Writer(RecursiveNode.USER);
      }
      asideWriter.add(rows, rows);
      return rows.select(selection, 0);
    }
    int known = table.size();
    int[] ids = adder.ids(rows);
    boolean[] taken = new boolean[table.size() - known];
    selection = Buffers.fit(selection, rows.rowCount());
    int count = 0;
    for (int row = 0; row < rows.rowCount(); row++) {
      int fresh = ids[rows.position(row)] - known;
      if (fresh >= 0 && !taken[fresh]) {
        taken[fresh] = true;
        selection[count++] = rows.position(row);
      }
    }
    return Batches.keep(rows, selection, count);
  }

  private boolean hasRoomFor(Batch rows) {
    return memory.tryResize(Footprint.growing(table) + 2 * rows.byteSize());
  }

  private void spill() {
    spilled = new HashPartitions(account, types, HashPartitions.countFor(table.byteSize()), 0);
    HashPartitions.Writer writer = spilled.new Writer(RecursiveNode.USER);
    takeKeys(new BitSet(), keys -> writer.add(keys, keys));
    writer.finish();
  }

  /** Gives the keys of the table whose ids are not set, and empties it. */
  private void takeKeys(BitSet unwanted, Consumer<Batch> action) {
    KeyTable.Keys keys = table.keys();
    selection = Buffers.fit(selection, Batch.MAX_ROWS);
    for (int from = 0; from < table.size(); from += Batch.MAX_ROWS) {
      int to = Math.min(table.size(), from + Batch.MAX_ROWS);
      int count = 0;
      for (int id = unwanted.nextClearBit(from); id < to; id = unwanted.nextClearBit(id + 1)) {
        selection[count++] = id - from;
      }
      action.accept(keys.slice(from, to).select(selection, count));
    }
    table = new KeyTable(types);
    adder = table.new Lookup(true);
    memory.resize(0);
  }

  /** Ends a round. It gives the new rows among those that were put aside, or null if none were. */
  @Nullable
  RowBuffer settle() {
    if (asideWriter == null) {
      return null;
    }
    asideWriter.finish();
    asideWriter = null;
    RowBuffer fresh = new RowBuffer(account, RecursiveNode.USER, types);
    try (HashPartitions candidates = requireNonNull(aside)) {
      for (int partition = 0; partition < candidates.count(); partition++) {
        SpilledRows seen = requireNonNull(spilled).get(partition);
        for (Batch rows : candidates.get(partition).chunks()) {
          if (!hasRoomFor(rows)) {
            takeUnseen(seen, fresh);
          }
          adder.ids(rows);
        }
        takeUnseen(seen, fresh);
      }
    }
    return fresh;
  }

  private void takeUnseen(SpilledRows seen, RowBuffer fresh) {
    if (table.size() == 0) {
      return;
    }
    BitSet found = new BitSet();
    KeyTable.Lookup lookup = table.new Lookup(false);
    for (Batch rows : seen.chunks()) {
      Arrays.stream(lookup.ids(rows), 0, rows.size()).filter(id -> id >= 0).forEach(found::set);
    }
    takeKeys(found, keys -> {
      seen.append(keys);
      fresh.add(keys);
    });
  }
}
