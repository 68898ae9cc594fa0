package io.bennu.conformance.history;

import io.bennu.api.Database;
import io.bennu.engine.compaction.Depth;
import java.sql.Connection;
import java.sql.SQLException;

/** A database under test, on a clock that the test sets. */
public interface Subject extends AutoCloseable {
  interface Closer {
    void close() throws SQLException;
  }

  /** Call it before anything else. */
  void setTime(long millis);

  /** The caller closes it before it opens the next. */
  Database open();

  void compactAll(Depth depth);

  /** Does what the background would. */
  void sweep();

  /**
   * Has all that is in memory be lost, and closes the database. Returns the time at which it goes
   * on, which may be later.
   */
  long restart(Connection open, Closer database) throws SQLException;

  @Override
  default void close() {}
}
