package io.bennu.engine.shared;

import io.bennu.engine.block.VersionedRows;
import io.bennu.engine.tablet.Tablets;

/** Takes the rows of a table that a copy has yet to put in the catalog. One thread at a time. */
public interface UnlistedRows extends AutoCloseable {
  /** It has none of their keys yet. */
  void add(VersionedRows rows);

  /** Stores the rest, and returns what reads all of them. It drops no version, however old. */
  Tablets finish(long horizon);

  /** Deletes the rows, unless the catalog has the table by now. */
  @Override
  void close();
}
