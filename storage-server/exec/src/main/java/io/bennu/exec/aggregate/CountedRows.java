package io.bennu.exec.aggregate;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.PagedRows;
import io.bennu.exec.spill.SpilledRows;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The inputs of a window call in the rows that it does not skip, of a partition on disk. */
public final class CountedRows {
  public static final String USER = "A window function";

  private final SpilledRows inputs;

  /** How many rows count before each row and before the end; null if all do. */
  private final @Nullable PagedRows before;

  /** The reader gives the inputs of the rows that count, at those rows' positions. */
  public CountedRows(
      Run run, SpilledRows partition, List<DataType> types, UnaryOperator<Batch> reader) {
    RowBuffer read = RowBuffer.onDisk(run.memory(), USER, types);
    RowBuffer counts = RowBuffer.onDisk(run.memory(), USER, List.of(DataType.BIGINT));
    counts.add(Batch.lazy(1, 1, column -> new LongVector(new long[1], null)));
    for (Batch rows : partition.chunks()) {
      Batch counted = reader.apply(rows);
      long[] upTo = new long[rows.size()];
      for (int row = 0; row < counted.rowCount(); row++) {
        upTo[counted.position(row)] = 1;
      }
      upTo[0] += read.rowCount();
      for (int row = 1; row < upTo.length; row++) {
        upTo[row] += upTo[row - 1];
      }
      counts.add(new Batch(new Vector[] {new LongVector(upTo, null)}, upTo.length));
      read.add(counted);
    }
    inputs = read.spill();
    before = inputs.rowCount() == partition.rowCount()
        ? null
        : new PagedRows(counts.spill(), run.memory().new Share(USER));
  }

  public SpilledRows inputs() {
    return inputs;
  }

  /** How many rows count before this one. */
  public int before(int row) {
    return before == null ? row : before.intAt(row);
  }
}
