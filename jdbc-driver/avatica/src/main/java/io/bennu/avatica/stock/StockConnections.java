package io.bennu.avatica.stock;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.ServedConnection;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The open connections, by the names that their clients chose. Idle ones are closed. */
final class StockConnections implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 10_000;

  /** Every client library chooses a random UUID. */
  private static final int MIN_SECRET_ID = 20;

  /** An abandoned connection gets this fraction of the idle limit. */
  private static final int ABANDONED_FRACTION = 12;

  private final Database database;
  private final Duration idleLimit;
  private final Map<String, StockConnection> open = new ConcurrentHashMap<>();
  private final ScheduledExecutorService sweeper =
      Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "bennu-avatica-expiry");
        thread.setDaemon(true);
        return thread;
      });

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until the sweeper is shut down.
  StockConnections(Database database, Duration idleLimit) {
    this.database = database;
    this.idleLimit = idleLimit;
    long period = idleLimit.toNanos() / ABANDONED_FRACTION / 8;
    sweeper.scheduleWithFixedDelay(
        () -> open.forEach(this::closeIfIdle), period, period, TimeUnit.NANOSECONDS);
  }

  /** A user in the properties comes before HTTP Basic, which may be meant for a proxy. */
  void open(Client client, String id, @Nullable Map<String, String> given) {
    if (open.size() >= MAX_CONNECTIONS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The server has " + MAX_CONNECTIONS + " connections. Close some.");
    }
    Map<String, String> properties = given == null ? Map.of() : given;
    Function<Login, ServedConnection> connect =
        login -> new ServedConnection(database, login, properties, ZoneId.systemDefault());
    Login basic = client.login().presented();
    Login named = ServedConnection.login(properties, basic.client());
    boolean byBasic = named.user().isEmpty();
    if (!byBasic && id.length() < MIN_SECRET_ID && database.hasUsers()) {
      throw SqlError.CANNOT_CONNECT.with(
          "Whoever knows the connectionId can act as this user, so it" + " needs " + MIN_SECRET_ID
              + " characters or more. Use a random UUID, or HTTP Basic.");
    }
    ServedConnection served = byBasic ? client.login().logIn(connect) : connect.apply(named);
    client.login().admit();
    Login opener = byBasic && !basic.user().isEmpty() && database.hasUsers() ? basic : null;
    if (open.putIfAbsent(id, new StockConnection(id, served, opener)) != null) {
      served.session().close();
      throw SqlError.CANNOT_CONNECT.with(
          "Another connection has this connectionId. Choose a random one.");
    }
  }

  /** Runs the work when the connection's earlier requests are done. */
  <T> T using(Client client, @Nullable String id, Function<StockConnection, T> work) {
    StockConnection connection = id == null ? null : find(client, id);
    if (connection == null) {
      throw missing();
    }
    connection.lock.lock();
    try {
      if (connection.served.session().isClosed()) {
        throw missing();
      }
      return work.apply(connection);
    } finally {
      connection.endRequest(client.login());
      connection.lock.unlock();
    }
  }

  /** Null if there is none, or it is another user's. */
  private @Nullable StockConnection find(Client client, String id) {
    StockConnection connection = open.get(id);
    if (connection == null
        || (connection.opener != null && !client.login().proves(connection.opener))) {
      return null;
    }
    client.login().admit();
    return connection;
  }

  void cancel(Thread thread) {
    open.values().forEach(connection -> connection.cancel(thread));
  }

  private BennuException missing() {
    return SqlError.CONNECTION_CLOSED.with(
        "There is no such connection. It was never opened, or was closed, idle for %d minutes (%d with a transaction or a result open and no socket) or lost in a restart, and its uncommitted writes with it. Connect again."
            .formatted(idleLimit.toMinutes(), idleLimit.toMinutes() / ABANDONED_FRACTION));
  }

  private void closeIfIdle(String id, StockConnection connection) {
    if (connection.lock.tryLock()) {
      try {
        long limit = idleLimit.toNanos() / (connection.seemsAbandoned() ? ABANDONED_FRACTION : 1);
        if (System.nanoTime() - connection.lastUsed > limit) {
          close(id);
        }
      } finally {
        connection.lock.unlock();
      }
    }
  }

  /** Stops its running work too. */
  void close(Client client, String id) {
    if (find(client, id) != null) {
      close(id);
    }
  }

  private void close(String id) {
    StockConnection connection = open.remove(id);
    if (connection != null) {
      connection.close();
    }
  }

  @Override
  public void close() {
    sweeper.shutdown();
    open.keySet().forEach(this::close);
  }
}
