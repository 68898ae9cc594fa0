package io.bennu.api;

/** One state of a database, kept readable until it is closed. It belongs to one session. */
public interface Snapshot extends AutoCloseable {
  /** Call before a commit that names it, to read at it afterwards. Else the commit may close it. */
  default void keepPastCommit() {}

  /** Cursors opened on the snapshot stay usable. Safe to call twice. */
  @Override
  void close();
}
