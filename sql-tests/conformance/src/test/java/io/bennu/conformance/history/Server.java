package io.bennu.conformance.history;

import io.bennu.engine.TinyEngine;
import io.bennu.jdbc.ServedConnection;
import io.bennu.rpc.StorageServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Properties;

/** An open engine and the way to it: embedded, or through a storage server. */
final class Server implements AutoCloseable {
  final TinyEngine engine;
  private final StorageServer remote;
  private final Connection usual;

  Server(TinyEngine engine, boolean overTheWire) throws SQLException {
    this.engine = engine;
    remote = overTheWire
        ? StorageServer.start(
            engine.database(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        : null;
    usual = connect(Map.of());
  }

  Connection usual() {
    return usual;
  }

  Connection connect(Map<String, String> properties) throws SQLException {
    if (remote == null) {
      return new ServedConnection(engine.database(), properties, ZoneId.systemDefault())
          .jdbc(connection -> connection);
    }
    Properties info = new Properties();
    info.putAll(properties);
    return DriverManager.getConnection("jdbc:bennu://127.0.0.1:" + remote.port(), info);
  }

  @Override
  public void close() throws SQLException {
    usual.close();
    if (remote != null) {
      remote.close();
    }
    engine.database().close();
  }
}
