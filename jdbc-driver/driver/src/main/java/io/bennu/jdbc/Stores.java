package io.bennu.jdbc;

import io.bennu.api.Store;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.Session;
import java.sql.Connection;

/** How the commands backup, check and copy reach the store behind their connection. */
public final class Stores {
  private Stores() {}

  /** Works on every kind of URL. */
  public static AdminReply copy(Connection connection, CopyRequest step) {
    return ((BennuConnection) connection).session().copy(step);
  }

  /** It has the connection's rights, and is closed with it. */
  public static Store of(Connection connection) {
    if (connection instanceof BennuConnection own && own.session() instanceof Session session) {
      return session.store();
    }
    throw SqlError.UNSUPPORTED.with(
        "The Avatica port does not offer this. Use the storage port, as in jdbc:bennu://HOST:PORT.");
  }
}
