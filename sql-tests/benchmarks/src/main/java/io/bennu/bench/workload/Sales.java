package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.COMPUTED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Digest;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Syntax;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/** Analytic queries on skewed rows, some of them neighbours that should cost about the same. */
final class Sales {
  private record Scan(
      Operation operation, Function<Syntax, String> sql, List<Digest.Read> columns) {
    Scan(Operation operation, String sql, Digest.Read... columns) {
      this(operation, syntax -> sql, List.of(columns));
    }
  }

  static final Table TABLE = SaleRows.table("sales");

  private static final Scan SUM = sumByCategory("sum by category", "cents", WHOLE);
  private static final Scan DECIMAL =
      sumByCategory("sum of a DECIMAL by category", "price", COMPUTED_DOUBLE);
  private static final Scan SPARSE =
      sumByCategory("sum of mostly NULLs by category", "refund", WHOLE);
  private static final Scan THREE = new Scan(
      Operation.scan("sum by three columns"),
      "SELECT category, channel, country, SUM(cents) FROM sales GROUP BY category, channel, country",
      TEXT,
      TEXT,
      TEXT,
      WHOLE);
  private static final Scan COMMON = new Scan(
      Operation.scan("filter on a common function"),
      "SELECT COUNT(*) FROM sales WHERE UPPER(email) > 'MEI.5'",
      WHOLE);
  private static final Scan RARE = new Scan(
      Operation.scan("filter on a rare function"),
      syntax ->
          "SELECT COUNT(*) FROM sales WHERE " + syntax.translate("email", '@', '#') + " > 'mei.5'",
      List.of(WHOLE));

  private static final List<Scan> SCANS = List.of(
      SUM,
      DECIMAL,
      SPARSE,
      THREE,
      COMMON,
      RARE,
      new Scan(
          Operation.scan("DISTINCT"), "SELECT DISTINCT country, category FROM sales", TEXT, TEXT),
      new Scan(
          Operation.scan("COUNT(DISTINCT)"),
          "SELECT channel, COUNT(DISTINCT customer) FROM sales GROUP BY channel",
          TEXT,
          WHOLE),
      new Scan(Operation.scan("string functions"), """
          SELECT UPPER(SUBSTR(email, 1, 2)), SUM(LENGTH(email || category)) FROM sales
          WHERE LOWER(country) <> 'us' GROUP BY UPPER(SUBSTR(email, 1, 2))""", TEXT, WHOLE),
      new Scan(
          Operation.scan("date functions"),
          syntax -> "SELECT %1$s, %2$s, SUM(cents) FROM sales GROUP BY %1$s, %2$s"
              .formatted(syntax.part("YEAR", "sold_at"), syntax.part("MONTH", "sold_at")),
          List.of(WHOLE, WHOLE, WHOLE)),
      new Scan(Operation.scan("decimal functions"), """
          SELECT channel, SUM(price * quantity * (1 - discount)), SUM(ROUND(price * 1.0825, 2))
          FROM sales GROUP BY channel ORDER BY channel""", TEXT, COMPUTED_DOUBLE, COMPUTED_DOUBLE),
      new Scan(Operation.scan("window, latest 3 of each", Feature.WINDOWS), """
          SELECT COUNT(*), SUM(cents) FROM (
            SELECT cents, ROW_NUMBER() OVER (PARTITION BY customer ORDER BY sold_at DESC, sale_id)
            AS place FROM sales) ranked WHERE place <= 3""", WHOLE, WHOLE),
      new Scan(Operation.scan("window, moving sum", Feature.WINDOWS), """
          SELECT MAX(recent), SUM(recent) FROM (
            SELECT SUM(cents) OVER (PARTITION BY store ORDER BY sale_id
              ROWS BETWEEN 9 PRECEDING AND CURRENT ROW) AS recent FROM sales) moving""", WHOLE, WHOLE),
      new Scan(
          Operation.scan("sort by text to the middle"),
          "SELECT email, sale_id FROM sales ORDER BY email, sale_id LIMIT 100 OFFSET half",
          TEXT,
          WHOLE),
      new Scan(
          Operation.of("sort and fetch every sale", Kind.FETCH).inScripts(),
          "SELECT sale_id, cents FROM sales ORDER BY cents DESC, sale_id",
          WHOLE,
          WHOLE));

  private static final Operation IN_TRANSACTION =
      Operation.of("scan, sum by category in a transaction", Kind.SCAN, Feature.TRANSACTIONS);
  private static final Operation BESIDE_WRITES = Operation.of("scan during writes", Kind.SCAN);

  static final Suite SUITE = new Suite(
      "sales",
      Stream.of(
              SCANS.stream().map(Scan::operation).toList(),
              List.of(IN_TRANSACTION),
              BulkChanges.OPERATIONS,
              List.of(BESIDE_WRITES))
          .flatMap(List::stream)
          .toList(),
      List.of(
          cliff(DECIMAL.operation(), SUM),
          cliff(SPARSE.operation(), SUM),
          cliff(THREE.operation(), SUM),
          cliff(IN_TRANSACTION, SUM),
          cliff(RARE.operation(), COMMON)),
      (arena, results) -> new Sales(arena).run(results));

  private static final int ROWS_WRITTEN = 200;

  private final Arena arena;
  private final SaleRows data;

  private Sales(Arena arena) {
    this.arena = arena;
    data = new SaleRows(arena.rows(2), arena.draws());
  }

  private static Scan sumByCategory(String title, String column, Digest.Read read) {
    String sql =
        "SELECT category, SUM(" + column + ") FROM sales GROUP BY category ORDER BY category";
    return new Scan(Operation.scan(title), sql, TEXT, read);
  }

  private static Suite.Pair cliff(Operation operation, Scan neighbour) {
    return new Suite.Pair("No cliffs", operation, neighbour.operation(), 10);
  }

  private void run(Results results) throws SQLException {
    arena.make(TABLE, data.rows(), data::row);
    for (Scan scan : SCANS) {
      results.measure(scan.operation(), () -> arena.calls().scan(query(scan)));
    }
    results.measure(IN_TRANSACTION, this::inTransaction);
    new BulkChanges(arena, data.rows()).run(results);
    results.measure(BESIDE_WRITES, this::besideWrites);
    arena.drop(TABLE);
  }

  private Query query(Scan scan) {
    String sql = scan.sql().apply(arena.dialect()).replace("FROM sales", "FROM " + TABLE.name());
    return Query.of(
        sql.replace("OFFSET half", "OFFSET " + data.rows() / 2),
        scan.columns().toArray(Digest.Read[]::new));
  }

  /** The transaction has written rows all over the table, and they change the answer. */
  private Measurement inTransaction() throws SQLException {
    Connection connection = arena.connection();
    connection.setAutoCommit(false);
    try (PreparedStatement set = connection.prepareStatement(arena.dialect().set(TABLE, "cents"))) {
      for (int i = 0; i < ROWS_WRITTEN; i++) {
        bind(set, arena.draws().below(data.rows(), i, 20), 1);
        set.executeUpdate();
      }
    }
    Measurement scan = arena.timing().scans(arena.query(connection, query(SUM)));
    connection.rollback();
    connection.setAutoCommit(true);
    return scan;
  }

  /** Another connection commits batches as fast as it can. No batch changes the total. */
  private Measurement besideWrites() throws SQLException {
    Query total = Query.of("SELECT COUNT(*), SUM(cents) FROM " + TABLE.name(), WHOLE, WHOLE);
    Measurement before = Timing.once(arena.query(arena.connection(), total));
    AtomicBoolean writing = new AtomicBoolean(true);
    FutureTask<Boolean> writer = new FutureTask<>(() -> write(writing));
    new Thread(writer).start();
    Measurement beside;
    try {
      // Never cut short, so that changes have piled up by the time that scans count.
      Timing timing = new Timing(arena.boxes(3), arena.boxes(6), Integer.MAX_VALUE);
      beside = timing.scans(arena.query(arena.connection(), total));
    } finally {
      writing.set(false);
      await(writer);
    }
    return beside.agreeingWith(before, "the scan saw part of a commit");
  }

  private static void await(FutureTask<Boolean> writer) throws SQLException {
    try {
      writer.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  /** Moves money between pairs of sales. Without transactions, it writes what is there again. */
  private boolean write(AtomicBoolean writing) throws SQLException {
    boolean atomic = arena.dialect().has(Feature.TRANSACTIONS);
    int half = data.rows() / 2;
    try (Connection own = arena.dialect().connect();
        PreparedStatement set = own.prepareStatement(arena.dialect().set(TABLE, "cents"))) {
      own.setAutoCommit(false);
      for (long batch = 1; writing.get(); batch++) {
        long number = batch;
        arena.dialect().commit(own, () -> {
          for (int i = 0; i < ROWS_WRITTEN / 2; i++) {
            int sale = arena.draws().below(half, number * ROWS_WRITTEN + i, 21);
            bind(set, sale, atomic ? number : 0);
            set.addBatch();
            bind(set, half + sale, atomic ? -number : 0);
            set.addBatch();
          }
          set.executeBatch();
          own.commit();
        });
      }
    }
    return true;
  }

  private void bind(PreparedStatement set, int sale, long change) throws SQLException {
    set.setLong(1, data.cents(sale) + change);
    set.setInt(2, data.store(sale));
    set.setLong(3, sale);
  }
}
