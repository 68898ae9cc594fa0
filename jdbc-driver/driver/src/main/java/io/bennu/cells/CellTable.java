package io.bennu.cells;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's cells. Reads give them by row, family and qualifier, and each cell's newest first.
 */
public interface CellTable {
  /**
   * Adds a family if it is missing. It has the default retention until ALTER TABLE sets another.
   */
  void addFamily(String name) throws SQLException;

  /** Applies all edits or none, and returns the clock's time, which dates those that chose none. */
  long mutate(Mutation mutation) throws SQLException;

  /** The same for several rows, in order and in one commit. */
  long mutate(List<Mutation> mutations) throws SQLException;

  /** Applies the mutation if its row meets the condition, and returns whether it did. */
  default boolean checkAndMutate(Condition condition, Mutation mutation) throws SQLException {
    return checkAndMutate(condition, mutation, null);
  }

  /** The same, but if the row fails the condition, it applies another mutation of that row. */
  boolean checkAndMutate(Condition condition, Mutation mutation, @Nullable Mutation otherwise)
      throws SQLException;

  /** Adds to a cell of 8 bytes, big-endian, and returns the sum. A missing cell counts as 0. */
  long increment(Bytes row, String family, Bytes qualifier, long amount) throws SQLException;

  default long increment(String row, String family, String qualifier, long amount)
      throws SQLException {
    return increment(Bytes.of(row), family, Bytes.of(qualifier), amount);
  }

  /** All the cells that the read chooses, in memory. */
  List<Cell> get(Read read) throws SQLException;

  /** The newest version of each of a row's cells. Empty if there is no such row. */
  default List<Cell> get(String row) throws SQLException {
    return get(Read.row(row));
  }

  /** Streams the cells that the read chooses, all from one state of the table. */
  CellScanner scan(Read read) throws SQLException;
}
