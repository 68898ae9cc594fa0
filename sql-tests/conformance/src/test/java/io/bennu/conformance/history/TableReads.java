package io.bennu.conformance.history;

import static java.util.stream.Collectors.joining;

import io.bennu.conformance.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Checks the rows and cells of the SQL table, at present and at past times. */
final class TableReads {
  static final String WITH_DYNAMIC =
      TableModel.DYNAMIC.stream().map(Column::definition).collect(joining(", ", "t (", ")"));

  /** A query with {@code %s} for its time clause, which must come before any parameter. */
  record Query(String sql, List<Object> parameters, List<String> rows) {}

  private final Run run;
  private final TableModel table;

  TableReads(Run run, TableModel table) {
    this.run = run;
    this.table = table;
  }

  void present(Random random) throws SQLException {
    Query query = query(random, table.present(), table.declared(), run.clock.now());
    Call call = Call.sql(query.sql.formatted(""), query.parameters.toArray());
    run.expect("present", false, call, query.rows);
  }

  void everything() throws SQLException {
    List<String> expected = new ArrayList<>();
    table
        .present()
        .forEach(
            (key, row) -> expected.add(key + text(row.values(run.clock.now()), table.declared())));
    run.expect("present", false, Call.sql("SELECT * FROM t"), expected);
  }

  void throughIndex(Random random) throws SQLException {
    int least = random.nextInt(2) * random.nextInt(1_000);
    List<String> expected = new ArrayList<>();
    table.present().forEach((key, row) -> {
      Map<Column, String> values = row.values(run.clock.now());
      String indexed = values.get(TableModel.INDEXED);
      if (indexed != null && Integer.parseInt(indexed) >= least) {
        expected.add(key + text(values, TableModel.FIRST_COLUMNS.subList(0, 2)));
      }
    });
    Call call = Call.sql("SELECT /*+ INDEX(t i) */ k, j, a, b FROM t WHERE a >= ?", least);
    run.expect("index", false, call, expected);
  }

  void past(long time, Random random) throws SQLException {
    if (table.lifeAt(time) == null || (table.life() == null && time < Clock.START)) {
      Sql.fails("42S02", () -> run.ask("", false, Call.atScn(time + 1, "SELECT * FROM t")));
      return;
    }
    Query query = query(random, table.asOf(time), table.declaredAt(time), time);
    run.expect("past", table.mayRefuse(time), at(time, query, random), query.rows);
  }

  private Call at(long time, Query query, Random random) {
    int way = random.nextInt(6);
    if (way == 0) {
      return Call.inTransactionAsOf(time, query.sql.formatted(""), query.parameters.toArray());
    } else if (way < 3 || table.life() == null) {
      return Call.atScn(time + 1, query.sql.formatted(""), query.parameters.toArray());
    }
    List<Object> parameters = new ArrayList<>(List.of(time));
    parameters.addAll(query.parameters);
    return Call.sql(query.sql.formatted(" FOR SYSTEM_TIME AS OF ?"), parameters.toArray());
  }

  static Query query(
      Random random, SortedMap<Key, RowVersion> rows, List<Column> declared, long time) {
    List<Column> columns = TableModel.withDynamic(declared);
    List<String> expected = new ArrayList<>();
    switch (random.nextInt(6)) {
      case 0 -> {
        rows.forEach((key, row) -> expected.add(key + text(row.values(time), declared)));
        return new Query("SELECT * FROM t%s ORDER BY k DESC, j DESC", List.of(), expected);
      }
      case 1 -> {
        long counted = rows.values().stream()
            .map(row -> row.values(time).get(declared.get(2)))
            .filter(Objects::nonNull)
            .count();
        return new Query(
            "SELECT COUNT(*), COUNT(c) FROM t%s", List.of(), List.of(rows.size() + "|" + counted));
      }
      case 2 -> {
        Key key = rows.isEmpty() || random.nextBoolean()
            ? new Key(random.nextInt(2), 0)
            : Run.pick(random, List.copyOf(rows.keySet()));
        if (rows.containsKey(key)) {
          expected.add(key + text(rows.get(key).values(time), declared));
        }
        return new Query(
            "SELECT * FROM t%s WHERE k = ? AND j = ?", List.of(key.k(), key.j()), expected);
      }
      case 3 -> {
        rows.forEach((key, row) -> expected.add(key + "|" + row.write().time()
            + columns.stream().map(each -> "|" + writeTime(row, each, time)).collect(joining())));
        return new Query(
            "SELECT k, j, PHOENIX_ROW_TIMESTAMP()"
                + columns.stream().map(each -> ", WRITETIME(" + each + ")").collect(joining())
                + " FROM " + WITH_DYNAMIC + "%s",
            List.of(),
            expected);
      }
      default -> {
        long least = rows.isEmpty() || random.nextInt(3) > 0
            ? 0
            : Run.pick(random, List.copyOf(rows.keySet())).j();
        rows.forEach((key, row) -> {
          if (key.j() >= least) {
            expected.add(key + text(row.values(time), columns));
          }
        });
        return new Query(
            "SELECT * FROM " + WITH_DYNAMIC + "%s WHERE j >= ?", List.of(least), expected);
      }
    }
  }

  private static Long writeTime(RowVersion row, Column column, long time) {
    return row.versionsOf(column, time).stream().findFirst().map(Write::time).orElse(null);
  }

  static String text(Map<Column, String> values, List<Column> columns) {
    return columns.stream().map(column -> "|" + values.get(column)).collect(joining());
  }

  /** A NULL deletes a dynamic cell, even if a value replaces it within the millisecond. */
  private static boolean isUnderDelete(RowVersion row, Write write, Column column) {
    return TableModel.DYNAMIC.contains(column)
        && row.upserts().stream()
            .takeWhile(later -> !later.equals(write))
            .anyMatch(later -> later.clears(column));
  }

  void cells(Random random) throws SQLException {
    boolean present = random.nextBoolean();
    long time = present ? run.clock.now() : run.clock.pastTime(random);
    Life life = table.lifeAt(time);
    if (life == null) {
      return;
    }
    List<Column> columns = new ArrayList<>(TableModel.withDynamic(table.declaredAt(time)));
    columns.add(Column.MARKER);
    // The past of a ROW_TIMESTAMP table has today's cells, so perhaps those of newer columns.
    List<Column> newer = table.everDeclared().stream()
        .filter(column -> life.rowTimestamped && !columns.contains(column))
        .toList();
    Bounds bounds = new Bounds();
    (present ? table.present() : table.asOf(time)).forEach((key, row) -> {
      for (Column column : Stream.concat(columns.stream(), newer.stream()).toList()) {
        List<Write> versions = row.versionsOf(column, time);
        boolean kept = true;
        for (Write write : versions) {
          kept &= !life.released.contains(write, column) && !isUnderDelete(row, write, column);
          bounds.add(
              key + "|" + column + "|" + write.time() + "|" + write.cells().get(column),
              !newer.contains(column) && (kept || write.equals(versions.get(0))));
        }
      }
    });
    Query query = new Query(
        "SELECT k, j, family || '.' || qualifier, timestamp,"
            + " CASE WHEN qualifier <> '_0' THEN value END FROM TABLE(CELLS('t'))%s",
        List.of(), List.of());
    Call call = present ? Call.sql(query.sql.formatted("")) : at(time, query, random);
    run.askBoth("cells", !present && table.mayRefuse(time), call).ifPresent(bounds::check);
  }
}
