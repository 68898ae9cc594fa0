package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.run;

import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.avatica.AvaticaServer;
import io.bennu.conformance.cluster.SimulatedDatabase;
import io.bennu.conformance.console.ConsoleClient;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.jdbc.ServedConnection;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.client.RemoteStoreProvider;
import io.bennu.rpc.net.Endpoint;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** An empty database with the admin ROOT, and the user ANN who comes through one door. */
final class Entrance implements AutoCloseable {
  private static final Login ANN = new Login("ann", "a", "", "");
  private static final Login ROOT = new Login("root", "r", "", "");

  final Door door;
  final Connection root;

  /** The console's door has none. */
  final Connection ann;

  /** Only its own door has one of these. */
  final ConsoleClient console;

  final Store wire;
  final Store admins;

  /** On the wire: Ann's session, with a driver that is told all that the admin is. */
  final Connection knowing;

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private final String url;

  Entrance(Door door) throws SQLException {
    this(door, Engine.inMemory());
  }

  /** It takes the database over. The embedded door and a cluster's have their own. */
  Entrance(Door door, Database database) throws SQLException {
    this.door = door;
    keep(database);
    SimulatedDatabase cluster = door.isOnCluster() ? keep(new SimulatedDatabase()) : null;
    if (cluster != null) {
      url = cluster.url();
    } else {
      url = door == Door.EMBEDDED ? "jdbc:bennu:mem:" + UUID.randomUUID() : serve(database);
    }
    try (Connection first = DriverManager.getConnection(url)) {
      run(first, "CREATE USER root PASSWORD 'r' ADMIN", "CREATE USER ann PASSWORD 'a'");
    }
    root = connectAsRoot();
    ann = switch (door) {
      case EMBEDDED, SERVER, WIRE, HOSTED, HOSTED_WIRE -> connect(url, ANN);
      case FRONTED -> connect(serve(keep(cluster.door(2).open(ROOT, Duration.ZERO))), ANN);
      case THIN -> connect("jdbc:bennu:avatica:" + avatica(database), ANN);
      case STOCK ->
        connect("jdbc:avatica:remote:serialization=protobuf;url=" + avatica(database), ANN);
      case CONSOLE -> null;
    };
    console = door != Door.CONSOLE
        ? null
        : keep(new ConsoleClient(
            keep(ConsoleServer.start(database, Endpoint.loopback(0))).url(), "ann", "a"));
    wire = door.isWire() ? store(cluster, ANN) : null;
    admins = door.isWire() ? store(cluster, ROOT) : null;
    knowing = door.isWire() ? knowing() : null;
  }

  Connection connectAsRoot() throws SQLException {
    return connect(url, ROOT);
  }

  private Connection connect(String to, Login login) throws SQLException {
    return keep(DriverManager.getConnection(to, login.user(), login.password()));
  }

  private String avatica(Database database) {
    return "http://127.0.0.1:" + keep(AvaticaServer.start(database, 0)).port();
  }

  private String serve(Database database) {
    return "jdbc:bennu://127.0.0.1:"
        + keep(StorageServer.start(database, Endpoint.loopback(0))).port();
  }

  private Store store(SimulatedDatabase cluster, Login login) {
    Duration patience = Duration.ofMinutes(1);
    return keep(
        cluster != null
            ? cluster.door(1).connect(login, patience)
            : new RemoteStoreProvider()
                .connect(url.substring("jdbc:bennu:".length()), login, patience));
  }

  private Connection knowing() {
    Set<String> told = Set.of(
        "table",
        "tables",
        "lastNamed",
        "object",
        "objects",
        "indexes",
        "statistics",
        "estimateRows");
    Store mixed = proxy(Store.class, (method, arguments) -> {
      if (method.getName().equals("viewpoint")) {
        return ":knowing";
      }
      return method.invoke(told.contains(method.getName()) ? admins : wire, arguments);
    });
    Database database = proxy(Database.class, (method, arguments) -> mixed);
    return new ServedConnection(database, ANN.from("test"), Map.of(), ZoneId.systemDefault())
        .jdbc(connection -> connection);
  }

  private interface Answer {
    Object to(Method method, Object[] arguments) throws ReflectiveOperationException;
  }

  private static <T> T proxy(Class<T> type, Answer answer) {
    return type.cast(Proxy.newProxyInstance(
        type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
          try {
            return answer.to(method, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        }));
  }

  private <T extends AutoCloseable> T keep(T resource) {
    open.push(resource);
    return resource;
  }

  @Override
  public void close() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }
}
