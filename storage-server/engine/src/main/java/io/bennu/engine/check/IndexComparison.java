package io.bennu.engine.check;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.index.EntryChanges;
import io.bennu.exec.index.IndexEntries;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Compares the entries that a table's rows call for with those that an index has, without sorting
 * either. Each entry's hash is added to one of many sums, or taken from it. Only if a sum is not
 * zero are both read again, to name the entries behind a few such sums.
 */
final class IndexComparison {
  private static final int ENTRIES_PER_SUM = 256;
  private static final int MAX_SUMS = 1 << 17;
  private static final int MAX_NAMED = 5;
  private static final long NULL_PRINT = 0x6A09E667F3BCC908L;

  private final Index index;
  private final FixedRows table;
  private final KeyRange keys;
  private final FixedRows storage;
  private final List<Column> columns;
  private final long[] sums;

  /** How much more often the rows call for an entry than the index has it. */
  private record Balance(String entry, int count) {}

  private interface Visitor {
    /** The sign is 1 for an entry that is called for, and -1 for one that is stored. */
    void visit(long hash, int sign, Supplier<String> text);
  }

  /** @param keys those of the table's rows that the index covers */
  IndexComparison(Index index, FixedRows table, KeyRange keys, FixedRows storage) {
    this.index = index;
    this.table = table;
    this.keys = keys;
    this.storage = storage;
    this.columns = index.storage().columns();
    long most = Math.max(table.estimateRows(), storage.estimateRows());
    this.sums = new long[(int) Math.min(MAX_SUMS, (most / ENTRIES_PER_SUM) + MAX_NAMED)];
  }

  /** A few of them, each a sentence. Empty if they agree. */
  List<String> differences() {
    forEachEntry((hash, sign, text) -> sums[sumOf(hash)] += sign * hash);
    if (Arrays.stream(sums).allMatch(sum -> sum == 0)) {
      return List.of();
    }
    BitSet chosen = new BitSet();
    IntStream.range(0, sums.length)
        .filter(at -> sums[at] != 0)
        .limit(MAX_NAMED)
        .forEach(chosen::set);
    Map<Long, Balance> open = new LinkedHashMap<>();
    forEachEntry((hash, sign, text) -> {
      if (chosen.get(sumOf(hash))) {
        open.merge(hash, new Balance(text.get(), sign), IndexComparison::plus);
      }
    });
    return open.values().stream()
        .filter(balance -> balance.count != 0)
        .limit(MAX_NAMED)
        .map(this::describe)
        .toList();
  }

  private static Balance plus(Balance first, Balance second) {
    return new Balance(first.entry, first.count + second.count);
  }

  private String describe(Balance balance) {
    return (balance.count > 0
            ? "It lacks the entry " + balance.entry
            : "It has the entry " + balance.entry + ", which no row calls for")
        + ". ALTER INDEX ... REBUILD makes it anew.";
  }

  private int sumOf(long hash) {
    return (int) ((hash >>> 1) % sums.length);
  }

  private void forEachEntry(Visitor visitor) {
    ObjIntConsumer<Batch> each = (entries, sign) -> {
      long[] hashes = hashes(entries);
      for (int row = 0; row < hashes.length; row++) {
        int position = entries.position(row);
        visitor.visit(hashes[row], sign, () -> text(entries, position));
      }
    };
    IndexEntries compiled = new IndexEntries(index);
    table.read(keys, compiled.columnIds(), rows -> {
      EntryChanges changes = new EntryChanges(index, compiled);
      changes.addEntriesOf(rows, position -> 0);
      EntryChanges.Entries expected = changes.added();
      if (expected != null) {
        each.accept(expected.rows(), 1);
      }
    });
    BitSet all = new BitSet();
    columns.forEach(column -> all.set(column.id()));
    storage.read(
        KeyRange.ALL,
        all,
        byId -> each.accept(
            Batches.withColumns(
                byId, columns.size(), at -> byId.column(columns.get(at).id())),
            -1));
  }

  private long[] hashes(Batch entries) {
    long[] hashes = new long[entries.rowCount()];
    for (int column = 0; column < columns.size(); column++) {
      Vector values = entries.column(column);
      for (int row = 0; row < hashes.length; row++) {
        int position = entries.position(row);
        long print = values.isNull(position) ? NULL_PRINT : Vectors.fingerprint(values, position);
        hashes[row] = Bytes.mix(Bytes.mix(hashes[row] + NULL_PRINT) + print);
      }
    }
    return hashes;
  }

  private String text(Batch entries, int position) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int column = 0; column < columns.size(); column++) {
      text.add(Values.toSql(entries.column(column).box(columns.get(column).type(), position)));
    }
    return text.toString();
  }
}
