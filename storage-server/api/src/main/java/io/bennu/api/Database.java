package io.bennu.api;

/** An open database, shared by any number of sessions and threads. */
public interface Database extends AutoCloseable {
  /** Starts a session without a tenant. Cheap. */
  Store connect();

  /** Starts a session of this tenant, or of none if it is empty. Cheap. */
  default Store connect(String tenant) {
    return connect();
  }

  /** Ends every session and releases the files. Safe to call twice. */
  @Override
  void close();
}
