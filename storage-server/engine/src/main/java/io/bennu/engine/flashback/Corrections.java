package io.bennu.engine.flashback;

import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows to write to one table, gathered by the columns that they set and handed on. */
final class Corrections {
  /** Further lists of columns are widened to all, as a large commit sorts each list apart. */
  private static final int MAX_COLUMN_LISTS = 900;

  /** Tells whether a row of a batch may be written back. */
  interface Filter {
    boolean accepts(Batch rows, int position);
  }

  private final TableSchema table;
  private final Filter filter;
  private final boolean whole;
  private final List<Column> columns;
  private final int keyParts;
  private final Snapshot readAt;
  private final Consumer<List<Write>> sink;
  private BatchBuilder deletes;
  private final Map<BitSet, BatchBuilder> upserts = new LinkedHashMap<>();
  private long rowCount;
  private long byteSize;

  /** @param whole whether a row is written with all of its columns, as a companion's must be */
  Corrections(
      TableSchema table,
      Filter filter,
      boolean whole,
      Snapshot readAt,
      Consumer<List<Write>> sink) {
    this.readAt = readAt;
    this.sink = sink;
    this.whole = whole;
    this.filter = filter;
    this.table = table;
    this.columns = Stream.concat(
            table.key().stream().map(KeyPart::column),
            table.columns().stream().filter(column -> !column.isKey()))
        .toList();
    this.keyParts = table.key().size();
    this.deletes = builder(new BitSet());
  }

  /** Those of the batches that it is given: the key, and then all others. */
  List<Column> columns() {
    return columns;
  }

  int keyParts() {
    return keyParts;
  }

  long rowCount() {
    return rowCount;
  }

  void delete(Batch rows, int position) {
    append(deletes, new BitSet(), rows, position);
  }

  /** Sets the row's marker, and the columns outside the key that have these indexes. */
  void upsert(Batch rows, int position, BitSet cells) {
    if (whole || (upserts.size() >= MAX_COLUMN_LISTS && !upserts.containsKey(cells))) {
      cells.set(keyParts, columns.size());
    }
    if (filter.accepts(rows, position)) {
      append(upserts.computeIfAbsent(cells, this::builder), cells, rows, position);
    }
  }

  private void append(BatchBuilder out, BitSet cells, Batch rows, int position) {
    byteSize -= out.byteSize();
    int slot = 0;
    for (; slot < keyParts; slot++) {
      out.column(slot).append(rows.column(slot), position);
    }
    for (int cell = cells.nextSetBit(0); cell >= 0; cell = cells.nextSetBit(cell + 1)) {
      out.column(slot++).append(rows.column(cell), position);
    }
    out.endRow();
    rowCount++;
    byteSize += out.byteSize();
    if (byteSize > Staging.PIECE_BYTES) {
      flush();
    }
  }

  private BatchBuilder builder(BitSet cells) {
    return new BatchBuilder(written(cells).map(Column::type).toList(), 1);
  }

  private Stream<Column> written(BitSet cells) {
    return IntStream.concat(IntStream.range(0, keyParts), cells.stream()).mapToObj(columns::get);
  }

  /** Hands on the rows so far. No key is in two writes. */
  void flush() {
    List<Write> writes = new ArrayList<>();
    if (deletes.rowCount() > 0) {
      writes.add(write(Write.Kind.DELETE, new BitSet(), deletes));
      deletes = builder(new BitSet());
    }
    upserts.replaceAll((cells, rows) -> {
      if (rows.rowCount() == 0) {
        return rows;
      }
      writes.add(write(Write.Kind.UPSERT, cells, rows));
      return builder(cells);
    });
    byteSize = 0;
    if (!writes.isEmpty()) {
      sink.accept(writes);
    }
  }

  private Write write(Write.Kind kind, BitSet cells, BatchBuilder rows) {
    return new Write(
        table.id(),
        table.version(),
        kind,
        written(cells).map(Column::id).toList(),
        rows.batch(),
        readAt);
  }
}
