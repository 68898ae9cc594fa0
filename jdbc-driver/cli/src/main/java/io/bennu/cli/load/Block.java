package io.bennu.cli.load;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Gather;
import java.util.List;

/** Converted rows that follow each other in a file, each with its line and its number there. */
final class Block {
  private static final int MAX_CELLS = 1 << 17;
  private static final int MAX_BYTES = 2 << 20;

  private final int width;
  private final BatchBuilder rows;
  private final LongVectorBuilder lines;
  private final LongVectorBuilder numbers;
  private long byteSize;

  Block(List<DataType> types, int capacity) {
    width = types.size();
    rows = new BatchBuilder(types, capacity);
    lines = new LongVectorBuilder(capacity);
    numbers = new LongVectorBuilder(capacity);
  }

  /** Give each column one value, and then keep the row or drop it. */
  VectorBuilder column(int index) {
    return rows.column(index);
  }

  /** @param bytes about how many its values have */
  void keepRow(long line, long number, long bytes) {
    lines.append(line);
    numbers.append(number);
    rows.endRow();
    byteSize += bytes;
  }

  void dropRow() {
    rows.truncate(rows.rowCount());
  }

  int size() {
    return rows.rowCount();
  }

  boolean isFull() {
    return byteSize >= MAX_BYTES || size() * width >= MAX_CELLS;
  }

  /** The rows from one up to another. */
  Batch values(int from, int to) {
    return Gather.range(rows.batch(), from, to);
  }

  long line(int row) {
    return lines.vector().values()[row];
  }

  long number(int row) {
    return numbers.vector().values()[row];
  }
}
