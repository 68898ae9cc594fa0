package io.bennu.cells;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of a scan, for one thread. It holds compaction back until it ends or is closed. */
public interface CellScanner extends AutoCloseable {
  /** Null at the end. However wide a row is, only a slice of it is in memory. */
  @Nullable
  Cell next() throws SQLException;

  /** The next cell and the rest of its row. Empty at the end. */
  List<Cell> nextRow() throws SQLException;

  @Override
  void close() throws SQLException;
}
