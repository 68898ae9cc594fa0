package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Crowd;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Small commits, from one client and from many. Totals check that none was lost or doubled. */
final class Commits {
  private static final Operation INCREMENT = Operation.write("ON DUPLICATE KEY UPDATE");
  private static final Operation FEW = Operation.of("commits from 8 clients", Kind.WRITE);
  private static final Operation MANY = Operation.of("commits from 64 clients", Kind.WRITE);
  private static final Operation TRANSFERS =
      Operation.of("transfers, read committed", Kind.WRITE, Feature.TRANSACTIONS);
  private static final Operation SERIALIZABLE =
      Operation.of("transfers, serializable", Kind.WRITE, Feature.SERIALIZABLE);

  static final Suite SUITE = new Suite(
      "commits",
      List.of(INCREMENT, FEW, MANY, TRANSFERS, SERIALIZABLE),
      (arena, results) -> new Commits(arena).run(results));

  private static final Table TABLE = new Table(
      Arena.PREFIX + "balances",
      List.of(Column.key("id", "BIGINT"), new Column("a", "balance", "BIGINT")));
  private static final int ROWS_PER_ACCOUNT = 10;
  private static final int TRANSFERRING_CLIENTS = 8;
  private static final long OPENING_BALANCE = 1_000;

  private final Arena arena;
  private final Dialect dialect;
  private final int count;
  private final AtomicLong rows = new AtomicLong();
  private long increments;

  private Commits(Arena arena) {
    this.arena = arena;
    dialect = arena.dialect();
    count = arena.rows(ROWS_PER_ACCOUNT);
    rows.set(count);
  }

  private void run(Results results) throws SQLException {
    arena.make(TABLE, count, id -> List.of((long) id, OPENING_BALANCE));
    results.measure(INCREMENT, () -> checked(increment()));
    results.measure(FEW, () -> checked(insert(8)));
    results.measure(MANY, () -> checked(insert(64)));
    results.measure(
        TRANSFERS,
        () -> checked(transfer(arena.firstTiming(), Connection.TRANSACTION_READ_COMMITTED)));
    results.measure(
        SERIALIZABLE, () -> checked(transfer(arena.timing(), Connection.TRANSACTION_SERIALIZABLE)));
    arena.drop(TABLE);
  }

  private Measurement checked(Measurement timed) throws SQLException {
    arena.expect(
        "SELECT COUNT(*), SUM(balance) FROM " + TABLE.name(),
        rows.get(),
        rows.get() * OPENING_BALANCE + increments);
    return timed;
  }

  private Measurement increment() throws SQLException {
    Timing.Written run = arena
        .calls()
        .write(
            dialect.increment(TABLE, "balance"),
            (statement, n) -> statement.setLong(1, account(n, 0)));
    increments += run.allCalls();
    return run.measurement();
  }

  /** Each call opens an account. */
  private Measurement insert(int clients) throws SQLException {
    try (Crowd crowd = new Crowd(dialect)) {
      return crowd.measure(arena.timing(), crowd.add(clients, (own, client) -> {
        PreparedStatement insert = own.prepareStatement(dialect.insert(TABLE));
        return (n, digest) -> {
          insert.setLong(1, rows.getAndIncrement());
          insert.setLong(2, OPENING_BALANCE);
          dialect.commit(own, insert::executeUpdate);
        };
      }));
    }
  }

  private Measurement transfer(Timing timing, int isolation) throws SQLException {
    String sql = "UPDATE " + TABLE.name() + " SET balance = balance + ? WHERE id = ?";
    try (Crowd crowd = new Crowd(dialect)) {
      return crowd.measure(timing, crowd.add(TRANSFERRING_CLIENTS, (own, client) -> {
        own.setTransactionIsolation(isolation);
        own.setAutoCommit(false);
        PreparedStatement update = own.prepareStatement(sql);
        return (n, digest) -> dialect.commit(own, () -> transfer(update, n, client));
      }));
    }
  }

  /** Takes the accounts in order, so that locks never deadlock. */
  private void transfer(PreparedStatement update, long n, int stream) throws SQLException {
    long one = account(2 * n, stream);
    long other = account(2 * n + 1, stream);
    add(update, Math.min(one, other), -1);
    add(update, Math.max(one, other), 1);
    update.getConnection().commit();
  }

  private static void add(PreparedStatement update, long account, long amount) throws SQLException {
    update.setLong(1, amount);
    update.setLong(2, account);
    WrongAnswer.unless(update.executeUpdate() == 1, "a transfer missed its account");
  }

  private long account(long n, int stream) {
    return arena.draws().below(count, n, stream);
  }
}
