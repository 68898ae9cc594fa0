package io.bennu.exec.constraint;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.exec.batch.Vectors;
import java.util.List;

/** A {@link Write} that a store has looked over. */
public interface RowWrite {
  Write.Kind kind();

  /** The table's key columns in key order, then any others. */
  List<Column> columns();

  /** One vector for each of the columns, with no selection. */
  Batch rows();

  /** Each row's key, in whatever form the store finds rows by. */
  BytesVector keys();

  /** Whether each key is above the one before, which shows cheaply that none is repeated. */
  default boolean isAscending() {
    BytesVector keys = keys();
    int count = rows().size();
    int row = 1;
    while (row < count && Vectors.compare(keys, row - 1, keys, row) < 0) {
      row++;
    }
    return row >= count;
  }
}
