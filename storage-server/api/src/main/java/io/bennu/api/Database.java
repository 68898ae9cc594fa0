package io.bennu.api;

import io.bennu.api.catalog.CatalogObject;

/** An open database, shared by any number of sessions and threads. */
public interface Database extends AutoCloseable {
  /** Starts a session without a tenant. Cheap. */
  default Store connect() {
    return connect(CatalogObject.GLOBAL);
  }

  /** Starts a session of this tenant, or of none if it is empty. Cheap. */
  Store connect(String tenant);

  /** Ends every session and releases the files. Safe to call twice. */
  @Override
  void close();
}
