package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.COMPUTED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Digest;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Syntax;
import io.bennu.bench.dialect.Table;
import java.sql.SQLException;
import java.util.List;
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
    BusyScans busy = new BusyScans(arena, data);
    results.measure(IN_TRANSACTION, () -> busy.inTransaction(query(SUM)));
    new BulkChanges(arena, data.rows()).run(results);
    results.measure(BESIDE_WRITES, busy::besideWrites);
    arena.drop(TABLE);
  }

  private Query query(Scan scan) {
    String sql = scan.sql().apply(arena.dialect()).replace("FROM sales", "FROM " + TABLE.name());
    return Query.of(
        sql.replace("OFFSET half", "OFFSET " + data.rows() / 2),
        scan.columns().toArray(Digest.Read[]::new));
  }
}
