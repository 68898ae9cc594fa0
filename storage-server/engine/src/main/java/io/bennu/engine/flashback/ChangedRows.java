package io.bennu.engine.flashback;

import io.bennu.api.Write;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.sort.ExternalSort;
import io.bennu.exec.spill.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** The rows of a table that a flashback changes, by their own cells or by undeclared ones. */
final class ChangedRows implements AutoCloseable {
  private final KeyCodec codec;
  private final MemoryAccount memory;
  private final ExternalSort sort;

  ChangedRows(Table table, Scratch scratch) {
    codec = table.rowKeys().codec();
    memory = scratch.newAccount();
    List<DataType> types = new ArrayList<>();
    table.definition().current().key().forEach(part -> types.add(part.column().type()));
    types.add(DataType.BOOLEAN);
    sort = new ExternalSort(
        memory,
        types,
        IntStream.range(0, codec.partCount())
            .mapToObj(i -> new Plan.SortKey(i, false, true))
            .toList());
  }

  /** The table's own writes come first. A companion's key starts with its owner's. */
  void add(List<Write> writes, boolean ofCells) {
    for (Write write : writes) {
      Batch rows = write.rows();
      Vector flags = Gather.repeat(DataType.BOOLEAN, ofCells, rows.size());
      sort.add(Batches.withColumns(
          rows, codec.partCount() + 1, i -> i < codec.partCount() ? rows.column(i) : flags));
    }
  }

  /**
   * Shows the key of each row of which only undeclared cells differ. Returns how many differ in
   * all.
   */
  long forEachOfCellsOnly(ObjIntConsumer<Batch> action) {
    long count = 0;
    Key last = null;
    BatchStream sorted = sort.sorted();
    for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
      for (int row = 0; row < rows.rowCount(); row++) {
        int position = rows.position(row);
        ByteWriter bytes = new ByteWriter(32);
        codec.encode(rows, position, bytes);
        Key key = Key.wrap(bytes.toArray());
        if (!key.equals(last)) {
          count++;
          if (Boolean.TRUE.equals(rows.column(codec.partCount()).box(DataType.BOOLEAN, position))) {
            action.accept(rows, position);
          }
        }
        last = key;
      }
    }
    return count;
  }

  @Override
  public void close() {
    memory.close();
  }
}
