package io.bennu.cli.copy;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A database's connection without a tenant, and that of one tenant at a time. */
final class TenantConnections implements AutoCloseable {
  /** Makes a connection with further properties. */
  interface Opener {
    Connection open(Properties properties) throws IOException, SQLException;
  }

  private final Opener opener;
  private final Connection global;
  private String lastTenant = "";
  private @Nullable Connection last;

  TenantConnections(Opener opener) throws IOException, SQLException {
    this.opener = opener;
    this.global = opener.open(new Properties());
  }

  Connection global() {
    return global;
  }

  /** A tenant's is open until another tenant's is asked for. */
  Connection of(String tenant) throws IOException, SQLException {
    if (tenant.isEmpty()) {
      return global;
    } else if (last == null || !tenant.equals(lastTenant)) {
      closeLast();
      Properties properties = new Properties();
      properties.setProperty("TenantId", tenant);
      last = opener.open(properties);
      lastTenant = tenant;
    }
    return last;
  }

  private void closeLast() throws SQLException {
    Connection open = last;
    last = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() throws SQLException {
    try (global) {
      closeLast();
    }
  }
}
