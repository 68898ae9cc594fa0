package io.bennu.bench.endurance;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** The child that reads and changes the loaded {@link Sales}, and reports each step's time. */
final class LargeSteps {
  static final String SCATTERED_GET = "get, all over the table";
  static final String HOT_GET = "get of a hot row";
  static final List<String> HOT_GETS_AFTER_SCANS =
      List.of(HOT_GET + ", after a scan", HOT_GET + ", after a NO_CACHE scan");

  private static final int HOT_ROWS = 500;
  private static final int WARMING_PASSES = 200;
  private static final int LOOKUPS = 100;

  /** Returns its time, which leaves out working out the right answer. */
  private interface Step {
    long run() throws SQLException;
  }

  private final Connection connection;
  private final Sales sales;

  private LargeSteps(Connection connection, Sales sales) {
    this.connection = connection;
    this.sales = sales;
  }

  /** Takes the URL and the rows. A step that fails is reported without a time. */
  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0])) {
      new LargeSteps(connection, new Sales(Long.parseLong(args[1])))
          .steps()
          .forEach((name, step) -> {
            try {
              Child.report(name, step.run());
            } catch (SQLException | IllegalStateException e) {
              System.err.println(name + ": " + e);
              Child.report(name);
            }
          });
    }
  }

  private Map<String, Step> steps() {
    Map<String, Step> steps = new LinkedHashMap<>();
    steps.put("scan", () -> scan(""));
    steps.put(SCATTERED_GET, () -> sales.timeScatteredGets(connection));
    steps.put(HOT_GET, this::heat);
    steps.put(HOT_GETS_AFTER_SCANS.get(0), () -> hotGetsAfterScan(""));
    steps.put(HOT_GETS_AFTER_SCANS.get(1), () -> hotGetsAfterScan("/*+ NO_CACHE */"));
    steps.put("sort of all rows, fetched", this::sort);
    steps.put("join of all rows to all", this::join);
    steps.put("a group for every four rows", this::aggregate);
    steps.put("window over all rows", this::window);
    steps.put("UPSERT SELECT of all rows", this::copy);
    steps.put("CREATE INDEX", this::index);
    steps.put("DELETE of half the rows", this::delete);
    return steps;
  }

  private long scan(String hint) throws SQLException {
    return query(
        "SELECT " + hint + " SUM(amount + ticket + LENGTH(note)) FROM sale",
        sum(id -> Sales.amount(id) + id) + sales.rows() * Sales.note(0).length());
  }

  /** Returns the middle one of the passes' times. */
  private long heat() throws SQLException {
    LongStream.Builder passes = LongStream.builder();
    for (int pass = 0; pass < WARMING_PASSES; pass++) {
      passes.add(sales.timeGets(connection, HOT_ROWS, 0));
    }
    return passes.build().sorted().toArray()[WARMING_PASSES / 2];
  }

  private long hotGetsAfterScan(String hint) throws SQLException {
    heat();
    scan(hint);
    return sales.timeGets(connection, HOT_ROWS, 0);
  }

  private long sort() throws SQLException {
    long start = System.nanoTime();
    long count = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT ticket, id, note FROM sale ORDER BY ticket")) {
      for (; rows.next(); count++) {
        long id = rows.getLong(2);
        Child.require(
            rows.getLong(1) == count
                && sales.ticket(id) == count
                && rows.getString(3).equals(Sales.note(id)),
            "a sorted row");
      }
    }
    Child.require(count == sales.rows(), "the number of sorted rows");
    return System.nanoTime() - start;
  }

  private long join() throws SQLException {
    return query(
        "SELECT SUM(a.amount * b.kind) FROM sale a JOIN sale b ON a.twin_ticket = b.ticket",
        sum(id -> Sales.amount(id) * Sales.kind(sales.twin(id))));
  }

  private long aggregate() throws SQLException {
    return query(
        "SELECT SUM(total * total) FROM (SELECT SUM(amount) AS total FROM sale GROUP BY customer)",
        LongStream.range(0, sales.customers())
            .map(this::totalOf)
            .map(total -> total * total)
            .sum());
  }

  private long totalOf(long customer) {
    return sales.idsOf(customer).map(Sales::amount).sum();
  }

  /** A sale counts towards its own running total, and those of its customer's earlier sales. */
  private long window() throws SQLException {
    return query("""
        SELECT SUM(rest) FROM (
          SELECT SUM(amount) OVER (PARTITION BY customer ORDER BY id DESC) AS rest FROM sale)
        """, sum(id -> Sales.amount(id) * (id / sales.customers() + 1)));
  }

  /** The copy has another key, so its rows arrive in no order. */
  private long copy() throws SQLException {
    update("CREATE TABLE receipt (ticket BIGINT PRIMARY KEY, amount INTEGER, note VARCHAR)", 0);
    long nanos = update("UPSERT INTO receipt SELECT ticket, amount, note FROM sale", sales.rows());
    query(
        "SELECT SUM(amount * MOD(ticket, 7) + LENGTH(note)) FROM receipt",
        sum(id -> Sales.amount(id) * (sales.ticket(id) % 7))
            + sales.rows() * Sales.note(0).length());
    return nanos;
  }

  private long index() throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE INDEX by_customer ON sale (customer) INCLUDE (amount)");
    }
    long nanos = System.nanoTime() - start;
    for (int i = 0; i < LOOKUPS; i++) {
      long customer = Mixing.below(sales.customers(), i);
      query("SELECT SUM(amount) FROM sale WHERE customer = " + customer, totalOf(customer));
    }
    return nanos;
  }

  private long delete() throws SQLException {
    int half = Sales.KINDS / 2;
    long nanos =
        update("DELETE FROM sale WHERE kind < " + half, sum(id -> Sales.kind(id) < half ? 1 : 0));
    long left = sum(id -> Sales.kind(id) < half ? 0 : Sales.amount(id));
    query("SELECT /*+ NO_INDEX */ SUM(amount) FROM sale", left);
    query("SELECT /*+ INDEX(sale by_customer) */ SUM(amount) FROM sale WHERE customer >= 0", left);
    return nanos;
  }

  private long sum(LongUnaryOperator ofId) {
    return sales.ids().map(ofId).sum();
  }

  private long query(String sql, long expected) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement();
        ResultSet answer = statement.executeQuery(sql)) {
      Child.require(answer.next() && answer.getLong(1) == expected, sql);
    }
    return System.nanoTime() - start;
  }

  private long update(String sql, long expectedRows) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement()) {
      Child.require(statement.executeLargeUpdate(sql) == expectedRows, sql);
    }
    return System.nanoTime() - start;
  }
}
