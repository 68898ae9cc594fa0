package io.bennu.conformance.history;

import io.bennu.api.Database;
import io.bennu.api.Staging;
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

/** An open engine and the way to it. */
final class Server implements AutoCloseable {
  enum Route {
    EMBEDDED,
    OVER_THE_WIRE,
    /** Embedded, with every SQL commit treated as too large for memory. */
    LARGE_COMMITS
  }

  /** Null unless it was given. */
  final TinyEngine engine;

  private final Database database;
  private final Route route;
  private final StorageServer remote;
  private final Connection usual;

  Server(TinyEngine engine, Route route) throws SQLException {
    this(engine, engine.database(), route);
  }

  Server(Subject subject, Route route) throws SQLException {
    this(null, subject.open(), route);
  }

  private Server(TinyEngine engine, Database database, Route route) throws SQLException {
    this.database = database;
    this.route = route;
    this.engine = engine;
    remote = route == Route.OVER_THE_WIRE
        ? StorageServer.start(database, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        : null;
    usual = connect(Map.of());
  }

  Connection usual() {
    return usual;
  }

  Connection connect(Map<String, String> properties) throws SQLException {
    if (route == Route.LARGE_COMMITS) {
      System.setProperty(Staging.ABOVE, "0");
      try {
        return embedded(properties);
      } finally {
        System.clearProperty(Staging.ABOVE);
      }
    } else if (route == Route.EMBEDDED) {
      return embedded(properties);
    }
    Properties info = new Properties();
    info.putAll(properties);
    return DriverManager.getConnection("jdbc:bennu://127.0.0.1:" + remote.port(), info);
  }

  private Connection embedded(Map<String, String> properties) throws SQLException {
    return new ServedConnection(
            database,
            ServedConnection.login(properties, "127.0.0.1"),
            properties,
            ZoneId.systemDefault())
        .jdbc(connection -> connection);
  }

  @Override
  public void close() throws SQLException {
    usual.close();
    if (remote != null) {
      remote.close();
    }
    database.close();
  }
}
