package io.bennu.jdbc.buffer;

import io.bennu.api.vector.Batch;
import java.util.function.Consumer;

/** Reads rows by key. */
public interface RowReader {
  /** Gives those of the rows that exist. The first columns of {@code keys} are the table's key. */
  void read(Batch keys, Consumer<Batch> out);
}
