package io.bennu.engine.flashback;

import io.bennu.api.Commit;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows to write to one table, gathered by the columns that they set. */
final class Corrections {
  /** As for any statement: buffers grow by doubling, and a commit is copied several times. */
  private static final long MAX_BYTES =
      Math.min(Commit.MAX_BYTES, Runtime.getRuntime().maxMemory() / 7);

  /** Tells whether a row of a batch may be written back. */
  interface Filter {
    boolean accepts(Batch rows, int position);
  }

  private final TableSchema table;
  private final Filter filter;
  private final boolean whole;
  private final List<Column> columns;
  private final int keyParts;
  private final BatchBuilder deletes;
  private final Map<BitSet, BatchBuilder> upserts = new LinkedHashMap<>();
  private long rowCount;
  private long byteSize;

  /** @param whole whether a row is written with all of its columns, as a companion's must be */
  Corrections(TableSchema table, Filter filter, boolean whole) {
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
    if (whole) {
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
    if (byteSize > MAX_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The rows of %s that differ would take more than %d MB (a seventh of the store's heap, and at most 1 GB). Raise -Xmx, or restore them in steps with UPSERT SELECT ... FOR SYSTEM_TIME AS OF."
              .formatted(table.name(), MAX_BYTES >> 20));
    }
  }

  private BatchBuilder builder(BitSet cells) {
    return new BatchBuilder(written(cells).map(Column::type).toList(), 1);
  }

  private Stream<Column> written(BitSet cells) {
    return IntStream.concat(IntStream.range(0, keyParts), cells.stream()).mapToObj(columns::get);
  }

  /** No key is in two of them. */
  List<Write> writes(Snapshot readAt) {
    List<Write> writes = new ArrayList<>();
    if (deletes.rowCount() > 0) {
      writes.add(write(Write.Kind.DELETE, new BitSet(), deletes, readAt));
    }
    upserts.forEach((cells, rows) -> writes.add(write(Write.Kind.UPSERT, cells, rows, readAt)));
    return writes;
  }

  private Write write(Write.Kind kind, BitSet cells, BatchBuilder rows, Snapshot readAt) {
    return new Write(
        table.id(),
        table.version(),
        kind,
        written(cells).map(Column::id).toList(),
        rows.batch(),
        readAt);
  }
}
