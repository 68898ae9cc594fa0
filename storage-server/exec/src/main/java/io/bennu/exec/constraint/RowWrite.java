package io.bennu.exec.constraint;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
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
}
