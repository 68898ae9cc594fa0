package io.bennu.avatica.stock;

import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.ServedConnection;
import io.bennu.jdbc.session.Interrupter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** One client's connection, whose requests may come on any socket. Hold its lock to use it. */
final class StockConnection {
  private static final int MAX_STATEMENTS = 10_000;

  final ServedConnection served;

  /** The HTTP credentials that each request must have, if it was opened with those. */
  final @Nullable Login opener;

  final ReentrantLock lock = new ReentrantLock();
  volatile long lastUsed = System.nanoTime();

  private final String id;
  private final Map<Integer, StockStatement> statements = new HashMap<>();
  private int lastStatement;
  private volatile @Nullable Running running;
  private @Nullable SocketLogin lastSocket;

  /** Whether a write has committed itself since the Java client could last send its settings. */
  private boolean committedUnasked;

  /** What the client was last told of the settings. */
  private Meta.ConnectionProperties told = new ConnectionPropertiesImpl();

  private record Running(Thread thread, Interrupter interrupter) {}

  StockConnection(String id, ServedConnection served, @Nullable Login opener) {
    this.id = id;
    this.served = served;
    this.opener = opener;
  }

  /** Lets {@link #cancel} stop the request of this thread, until {@link #endRequest}. */
  Interrupter working(Interrupter interrupter) {
    running = new Running(Thread.currentThread(), interrupter);
    return interrupter;
  }

  /** Whether it holds a transaction or a scan, for a client that may be dead. */
  boolean seemsAbandoned() {
    return lastSocket != null
        && lastSocket.isClosed()
        && (served.session().hasLeftovers()
            || statements.values().stream().anyMatch(StockStatement::hasUnreadRows));
  }

  void endRequest(SocketLogin socket) {
    lastSocket = socket;
    running = null;
    lastUsed = System.nanoTime();
  }

  /** Does not need the lock. */
  void cancel(Thread thread) {
    Running now = running;
    if (now != null && now.thread == thread) {
      now.interrupter.cancel();
    }
  }

  /** Does not need the lock. The results of a request that still runs are left to the collector. */
  void close() {
    served.session().close();
    if (lock.tryLock()) {
      try {
        statements.values().forEach(StockStatement::closeResult);
      } finally {
        lock.unlock();
      }
    }
  }

  void wrote() {
    committedUnasked = served.session().autoCommit();
  }

  void settingsAreKnown() {
    committedUnasked = false;
  }

  /** Allowed under auto-commit: the Java client may not yet have said that it is off. */
  void commit() {
    committedUnasked = false;
    served.session().commit();
  }

  /** Fails if the application may take a write for undone that is not. */
  void rollback(ClientKind client) {
    boolean tooLate = committedUnasked && client == ClientKind.JAVA;
    committedUnasked = false;
    served.session().rollback();
    if (tooLate) {
      throw SqlError.BAD_TRANSACTION_STATE.with(
          "Nothing was rolled back: auto-commit was on in the server, so the last write is committed."
              + " Avatica's client sends setAutoCommit only when it next makes a statement. Call it"
              + " before that, or use jdbc:bennu:avatica:.");
    }
  }

  Meta.StatementHandle add(StockStatement statement) {
    if (statements.size() >= MAX_STATEMENTS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The connection has " + MAX_STATEMENTS + " open statements. Close some.");
    }
    do {
      lastStatement = lastStatement == Integer.MAX_VALUE ? 1 : lastStatement + 1;
    } while (statements.putIfAbsent(lastStatement, statement) != null);
    return new Meta.StatementHandle(id, lastStatement, null);
  }

  StockStatement statement(int number) {
    StockStatement statement = statements.get(number);
    if (statement == null) {
      throw SqlError.BAD_CURSOR_STATE.with("The connection has no statement " + number
          + ". Use one that createStatement or prepare gave.");
    }
    return statement;
  }

  void close(int number) {
    StockStatement statement = statements.remove(number);
    if (statement != null) {
      statement.closeResult();
    }
  }

  /** Clients send back all that they were told, which must not undo what SQL has set since. */
  Meta.ConnectionProperties sync(Meta.@Nullable ConnectionProperties wanted, ClientKind client) {
    settingsAreKnown();
    told = served.jdbc(connection -> {
      if (wanted != null) {
        apply(wanted, connection, client);
      }
      return new ConnectionPropertiesImpl(
          connection.getAutoCommit(),
          connection.isReadOnly(),
          connection.getTransactionIsolation(),
          null,
          connection.getSchema());
    });
    return told;
  }

  private void apply(Meta.ConnectionProperties wanted, Connection connection, ClientKind client)
      throws SQLException {
    if (isNew(wanted, Meta.ConnectionProperties::isAutoCommit)) {
      connection.setAutoCommit(wanted.isAutoCommit());
    }
    if (isNew(wanted, Meta.ConnectionProperties::isReadOnly)) {
      connection.setReadOnly(wanted.isReadOnly());
    }
    Integer level = wanted.getTransactionIsolation();
    boolean named = level != null && level != Connection.TRANSACTION_NONE;
    if (named && isNew(wanted, Meta.ConnectionProperties::getTransactionIsolation)) {
      connection.setTransactionIsolation(wanted.getTransactionIsolation());
    } else if (!named && client == ClientKind.GO) {
      // That is how Go asks for the default again, after a transaction that chose a level.
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }
    if (isNew(wanted, Meta.ConnectionProperties::getSchema)) {
      connection.setSchema(wanted.getSchema());
    }
  }

  private boolean isNew(
      Meta.ConnectionProperties wanted,
      Function<Meta.ConnectionProperties, @Nullable Object> setting) {
    Object value = setting.apply(wanted);
    return value != null && !value.equals(setting.apply(told));
  }

  Map<Meta.DatabaseProperty, Object> databaseProperties() {
    Map<Meta.DatabaseProperty, Object> all = new EnumMap<>(Meta.DatabaseProperty.class);
    DatabaseMetaData metadata = served.jdbc(Connection::getMetaData);
    try {
      for (Meta.DatabaseProperty property : Meta.DatabaseProperty.values()) {
        all.put(
            property, property.isJdbc ? property.method.invoke(metadata) : property.defaultValue);
      }
    } catch (ReflectiveOperationException e) {
      throw ServedConnection.failure(e);
    }
    return all;
  }
}
