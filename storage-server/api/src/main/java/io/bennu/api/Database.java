package io.bennu.api;

import io.bennu.api.access.Login;
import io.bennu.api.catalog.CatalogObject;

/** An open database, shared by any number of sessions and threads. */
public interface Database extends AutoCloseable {
  /** Starts a session without a tenant. Cheap. */
  default Store connect() {
    return connect(CatalogObject.GLOBAL);
  }

  /** Starts the owner's session, with every right, as this tenant or as none if it is empty. */
  default Store connect(String tenant) {
    return connect(Login.owner(tenant));
  }

  /**
   * Logs in. Without users, anyone gets in with every right. Otherwise it may take seconds, so do
   * not call it on an event loop; a password that was right before is checked in microseconds.
   *
   * @throws io.bennu.api.error.BennuException with SQLState 28000 if it is refused
   */
  Store connect(Login login);

  /** Whether a client must log in. Cheap. */
  boolean hasUsers();

  /** Ends every session and releases the files. Safe to call twice. */
  @Override
  void close();
}
