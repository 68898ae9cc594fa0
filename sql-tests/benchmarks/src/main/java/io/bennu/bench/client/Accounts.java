package io.bennu.bench.client;

import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.LongStream;

/** Reads and writes through an index, counters and transfers, on a table of accounts. */
final class Accounts {
  private static final int ROWS_PER_ACCOUNT = 10;
  private static final long OPENING_BALANCE = 1_000;
  private static final int WARM_UP_STREAM = 100;

  private final Arena arena;
  private final Dialect dialect;
  private final Connection connection;
  private final Table table;
  private final int count;
  private final Query byEmail;
  private long total;

  Accounts(Arena arena) {
    this.arena = arena;
    dialect = arena.dialect();
    connection = arena.connection();
    table = new Table(
        arena.prefix() + "accounts",
        List.of(
            Column.key("id", "BIGINT"),
            new Column("a", "email", "VARCHAR"),
            new Column("a", "balance", "BIGINT")));
    count = arena.data().rows() / ROWS_PER_ACCOUNT;
    byEmail =
        Query.of("SELECT id, balance FROM " + table.name() + " WHERE email = ?", WHOLE, WHOLE);
  }

  void run(Results results) throws SQLException {
    if (results.wantsAny(Operation.INDEX_LOOKUP, Operation.INDEXED_UPSERT)) {
      fill();
      arena.execute(dialect.createIndex(table, "email", "balance"));
      dialect.maintain(connection, table);
      results.measure(Operation.INDEX_LOOKUP, this::lookUp);
      results.measure(Operation.INDEXED_UPSERT, this::upsert);
    }
    if (results.wantsAny(Operation.ON_DUPLICATE_KEY, Operation.TRANSFERS_SERIALIZABLE)) {
      fill();
      dialect.maintain(connection, table);
      results.measure(Operation.ON_DUPLICATE_KEY, this::increment);
      results.measure(Operation.TRANSFERS, () -> transfer(Connection.TRANSACTION_READ_COMMITTED));
      results.measure(
          Operation.TRANSFERS_SERIALIZABLE, () -> transfer(Connection.TRANSACTION_SERIALIZABLE));
    }
    arena.drop(table);
  }

  private void fill() throws SQLException {
    arena.create(table);
    dialect.bulkLoad(
        connection,
        table,
        LongStream.range(0, count)
            .mapToObj(id -> List.<Object>of(id, email(id), OPENING_BALANCE))
            .iterator());
    total = count * OPENING_BALANCE;
  }

  private static String email(long number) {
    return Long.toHexString(Dataset.mix(number)) + "@example.org";
  }

  private long account(long n, int stream) {
    return arena.data().random(n, stream, count);
  }

  private Measurement lookUp() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(byEmail.sql())) {
      Timing.repeat(arena.warmUp(), lookUp(statement, WARM_UP_STREAM));
      return Timing.repeat(arena.box(), lookUp(statement, 0)).mean();
    }
  }

  private Timing.Call lookUp(PreparedStatement statement, int stream) {
    return (n, digest) -> {
      statement.setString(1, email(account(n, stream)));
      digest.add(byEmail, statement.executeQuery());
    };
  }

  /** Each gives an account a new address, so that an entry of the index goes and another comes. */
  private Measurement upsert() throws SQLException {
    Timing.Warmed run;
    try (PreparedStatement statement = connection.prepareStatement(dialect.upsert(table))) {
      run = Timing.afterWarmUp(arena, (n, digest) -> {
        statement.setLong(1, account(n, 0));
        statement.setString(2, email(count + n));
        statement.setLong(3, n);
        statement.executeUpdate();
        dialect.afterCommit(connection);
      });
    }
    long last = run.allCalls() - 1;
    expect("SELECT id FROM %s WHERE email = '" + email(count + last) + "'", account(last, 0));
    expect("SELECT COUNT(*) FROM %s WHERE email > '/'", count);
    return run.timed().mean();
  }

  private Measurement increment() throws SQLException {
    Timing.Warmed run;
    try (PreparedStatement statement =
        connection.prepareStatement(dialect.increment(table, "balance"))) {
      run = Timing.afterWarmUp(arena, (n, digest) -> {
        statement.setLong(1, account(n, 0));
        statement.executeUpdate();
        dialect.afterCommit(connection);
      });
    }
    total += run.allCalls();
    expect("SELECT SUM(balance) FROM %s", total);
    return run.timed().mean();
  }

  private Measurement transfer(int isolation) throws SQLException {
    Measurement measurement = Timing.together((client, warmedUp) -> {
      try (Connection own = dialect.connect();
          PreparedStatement update = own.prepareStatement(
              "UPDATE " + table.name() + " SET balance = balance + ? WHERE id = ?")) {
        own.setTransactionIsolation(isolation);
        own.setAutoCommit(false);
        Timing.repeat(arena.warmUp(), (n, digest) -> transfer(update, n, WARM_UP_STREAM + client));
        warmedUp.run();
        return Timing.repeat(arena.box(), (n, digest) -> transfer(update, n, client));
      }
    });
    expect("SELECT SUM(balance) FROM %s", total);
    return measurement;
  }

  /** Takes the accounts in order, so that locks never deadlock, and retries a lost conflict. */
  private void transfer(PreparedStatement update, long n, int stream) throws SQLException {
    long one = account(2 * n, stream);
    long other = account(2 * n + 1, stream);
    while (true) {
      try {
        add(update, Math.min(one, other), -1);
        add(update, Math.max(one, other), 1);
        update.getConnection().commit();
        return;
      } catch (SQLException e) {
        if (!"40001".equals(e.getSQLState())) {
          throw e;
        }
        update.getConnection().rollback();
      }
    }
  }

  private static void add(PreparedStatement update, long account, long amount) throws SQLException {
    update.setLong(1, amount);
    update.setLong(2, account);
    WrongAnswer.unless(update.executeUpdate() == 1, "a transfer missed its account");
  }

  private void expect(String template, long value) throws SQLException {
    String sql = template.formatted(table.name());
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      WrongAnswer.unless(result.next() && result.getLong(1) == value, sql + " is not " + value);
    }
  }
}
