package io.bennu.api;

/** One state of a database, kept readable until it is closed. It belongs to one session. */
public interface Snapshot extends AutoCloseable {
  /** Cursors opened on the snapshot stay usable. Safe to call twice. */
  @Override
  void close();
}
