package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.COMPUTED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.STORED_DOUBLE;
import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.TIME;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Digest;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.dialect.Table;
import java.sql.SQLException;
import java.util.List;

/** The queries that read all or much of the table of metrics. */
record MetricScans(Arena arena, Table table, MetricRows data) {
  static final Operation GROUP_BY_KEY = Operation.scan("group by a key part");
  private static final Operation FILTER = Operation.scan("filter");
  private static final Operation MANY_GROUPS = Operation.scan("100,000 groups");
  private static final Operation TOP = Operation.scan("top 10");
  private static final Operation LIKE = Operation.scan("LIKE '%x%'");
  private static final Operation JOIN = Operation.scan("join a small table");
  private static final Operation FETCH =
      Operation.of("fetch a quarter of the rows", Kind.FETCH).inScripts();

  static final List<Operation> OPERATIONS =
      List.of(FILTER, GROUP_BY_KEY, MANY_GROUPS, TOP, LIKE, JOIN, FETCH);

  private static final Table OWNERS = MetricRows.owners(Arena.PREFIX + "owners");
  private static final int TEAMS = 7;

  void run(Results results) throws SQLException {
    results.measure(
        FILTER,
        () -> scan(
            "SELECT COUNT(*), SUM(sent) FROM %s WHERE cpu > 90 AND latency < 500", WHOLE, WHOLE));
    results.measure(GROUP_BY_KEY, () -> arena.calls().scan(groupByKey()));
    results.measure(
        MANY_GROUPS,
        () -> scan(
            "SELECT user_id, COUNT(*), SUM(sent) FROM %s GROUP BY user_id", WHOLE, WHOLE, WHOLE));
    results.measure(
        TOP,
        () -> scan(
            "SELECT region, host, service, ts, heap FROM %s"
                + " ORDER BY heap DESC, region, host, service, ts LIMIT 10",
            TEXT, TEXT, TEXT, TIME, WHOLE));
    results.measure(
        LIKE, () -> scan("SELECT COUNT(*) FROM %s WHERE message LIKE '%%timeout%%'", WHOLE));
    results.measure(JOIN, this::join);
    results.measure(
        FETCH,
        () -> scan(
            "SELECT host, service, ts, cpu, sent, status FROM %s WHERE region = 'africa'",
            TEXT, TEXT, TIME, STORED_DOUBLE, WHOLE, TEXT));
  }

  /** Also the scan after the load, after the update and in the past: the update changes its sum. */
  Query groupByKey() {
    return query(
        "SELECT service, COUNT(*), SUM(sent), SUM(cpu) FROM %s GROUP BY service ORDER BY service",
        TEXT, WHOLE, WHOLE, COMPUTED_DOUBLE);
  }

  private Measurement join() throws SQLException {
    arena.make(OWNERS, data.hostCount(), host -> List.of(data.host(host), "team-" + host % TEAMS));
    Measurement join = scan(
        "SELECT o.team, COUNT(*), SUM(m.sent) FROM %s m JOIN %s o ON m.host = o.host"
            + " GROUP BY o.team ORDER BY o.team",
        TEXT, WHOLE, WHOLE);
    arena.drop(OWNERS);
    return join;
  }

  private Measurement scan(String template, Digest.Read... columns) throws SQLException {
    return arena.calls().scan(query(template, columns));
  }

  private Query query(String template, Digest.Read... columns) {
    return Query.of(template.formatted(table.name(), OWNERS.name()), columns);
  }
}
