package io.bennu.jdbc;

import java.sql.SQLException;

/**
 * What {@code bennu load} unwraps from a prepared CREATE TABLE, to make a table that only its
 * connection sees, and that goes if the connection or the database ends before it is kept.
 */
public interface DraftStatement {
  /** Returns false, having done nothing, if the connection cannot make drafts. */
  boolean executeAsDraft() throws SQLException;

  /** Shows the table to all, or drops it. */
  void endDraft(boolean keep) throws SQLException;
}
