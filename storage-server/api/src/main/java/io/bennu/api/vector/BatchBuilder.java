package io.bennu.api.vector;

import io.bennu.api.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/** A batch that grows at its end, to any number of rows. It copies what it is given. */
public final class BatchBuilder {
  private final VectorBuilder[] columns;
  private int rowCount;

  public BatchBuilder(List<DataType> types, int capacity) {
    columns = new VectorBuilder[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = VectorBuilder.of(types.get(i), capacity);
    }
  }

  /** An empty builder for vectors that are stored as those of a batch are. */
  public static BatchBuilder like(Batch rows, int capacity) {
    return new BatchBuilder(storedTypes(rows), capacity);
  }

  /** For each column, a type that is stored as it is, and sorts as that form does. */
  public static List<DataType> storedTypes(Batch rows) {
    return IntStream.range(0, rows.width())
        .mapToObj(i -> rows.column(i) instanceof LongVector ? DataType.BIGINT : DataType.VARBINARY)
        .toList();
  }

  public int rowCount() {
    return rowCount;
  }

  /** For appending a row cell by cell: give each column one value, then call {@link #endRow}. */
  public VectorBuilder column(int index) {
    return columns[index];
  }

  public void endRow() {
    rowCount++;
  }

  /** Appends every row of the batch. */
  public void append(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(batch.column(i), batch.selection(), batch.rowCount());
    }
    rowCount += batch.rowCount();
  }

  /** Keeps the first rows only. It also drops the cells of a row that was not ended. */
  public void truncate(int rows) {
    for (VectorBuilder column : columns) {
      column.truncate(rows);
    }
    rowCount = rows;
  }

  /** A view of the rows so far. Appending leaves it valid; {@link #truncate} does not. */
  public Batch batch() {
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].vector();
    }
    return new Batch(vectors, rowCount);
  }

  /** The memory that the builder holds. */
  public long byteSize() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.byteSize();
    }
    return bytes;
  }
}
