package io.bennu.jdbc.session;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.sort.ExternalSort;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.jdbc.buffer.Overflow;
import io.bennu.planner.PlannedStatement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses a MERGE that matches a row of its target more than once. */
final class MatchedRows implements AutoCloseable {
  private final PlannedStatement.Modify merge;
  private final Overflow overflow;
  private final Interrupter interrupter;
  private final List<DataType> keyTypes;
  private final BatchBuilder recent;
  private @Nullable MemoryAccount memory;
  private @Nullable ExternalSort sort;

  MatchedRows(PlannedStatement.Modify merge, Overflow overflow, Interrupter interrupter) {
    this.merge = merge;
    this.overflow = overflow;
    this.interrupter = interrupter;
    this.keyTypes =
        merge.table().key().stream().map(part -> part.column().type()).toList();
    this.recent = new BatchBuilder(keyTypes, 1);
  }

  /** Notes the last rows of a batch that starts with the key. */
  void add(Batch rows, int lastCount) {
    recent.append(
        rows.select(IntStream.range(rows.size() - lastCount, rows.size()).toArray(), lastCount));
    if (recent.rowCount() > 1) {
      sorter().add(recent.batch());
      recent.truncate(0);
    }
  }

  private ExternalSort sorter() {
    if (sort == null) {
      memory = overflow.newPart(interrupter::check);
      sort = new ExternalSort(
          memory,
          keyTypes,
          IntStream.range(0, keyTypes.size())
              .mapToObj(i -> new Plan.SortKey(i, false, true))
              .toList());
    }
    return sort;
  }

  /** Call once all have been added. */
  void requireDistinct() {
    if (sort == null) {
      return;
    }
    sort.add(recent.batch());
    KeyCodec codec = new KeyCodec(merge.table());
    ByteWriter key = new ByteWriter(64);
    ByteWriter last = new ByteWriter(64);
    BatchStream sorted = sort.sorted();
    for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
      for (int row = 0; row < rows.rowCount(); row++) {
        key.truncate(0);
        codec.encode(rows, rows.position(row), key);
        if (Arrays.equals(key.array(), 0, key.size(), last.array(), 0, last.size())) {
          throw SqlError.MORE_THAN_ONE_ROW.with(
              "MERGE would change row %s of %s twice. Let its ON match at most one row of the source."
                  .formatted(
                      codec.describe(rows, rows.position(row)), merge.target().name()));
        }
        last.truncate(0);
        last.put(key.array(), 0, key.size());
      }
    }
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
  }
}
