package io.bennu.api;

/** An open database, shared by any number of sessions and threads. */
public interface Database extends AutoCloseable {
  /** Starts a session. Cheap. */
  Store connect();

  /** Ends every session and releases the files. Safe to call twice. */
  @Override
  void close();
}
