package io.bennu.conformance.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** Writes rows to the SQL table and to its model. */
final class TableWrites {
  static final int KEYS = 9;

  private final Run run;
  private final Clock clock;
  private final TableModel table;
  private final Feed feed;
  private final int busyKeys;
  private final Set<Key> written = new TreeSet<>();
  private Stamp commit;

  TableWrites(Run run, TableModel table, Feed feed, Random random) {
    this.run = run;
    this.clock = run.clock;
    this.table = table;
    this.feed = feed;
    busyKeys = Run.pick(random, List.of(2, 4, KEYS));
  }

  void statement(Random random) throws SQLException {
    commit = clock.commit();
    anyWrite(random);
    finish();
  }

  void transaction(Random random) throws SQLException {
    commit = clock.commit();
    run.write(Call.sql("BEGIN"));
    for (int left = 2 + random.nextInt(3); left > 0; left--) {
      anyWrite(random);
    }
    if (random.nextInt(5) == 0) {
      run.write(Call.sql("ROLLBACK"));
      table.life().rollBack(commit.commit());
      written.clear();
    } else {
      run.write(Call.sql("COMMIT"));
      finish();
    }
  }

  private void anyWrite(Random random) throws SQLException {
    switch (random.nextInt(10)) {
      case 0, 1 -> update(random);
      case 2, 3 -> delete(random, null);
      default -> upsert(random, null);
    }
  }

  /** Writes under CurrentSCN, which may lead the clock a little and then moves it on. */
  void backDated(Random random) throws SQLException {
    long scn = Math.max(
        table.current().from() + 1,
        random.nextInt(10) == 0 ? clock.now() + 2 : clock.pastTime(random));
    commit = new Stamp(Math.max(scn, clock.now()), clock.commit().commit());
    if (random.nextInt(4) == 0) {
      delete(random, scn);
    } else {
      upsert(random, scn);
    }
    if (!written.isEmpty()) {
      clock.advance(commit.time() - clock.now());
      clock.note(scn);
    }
    finish();
  }

  private void upsert(Random random, Long scn) throws SQLException {
    List<Column> columns = TableModel.withDynamic(table.declared()).stream()
        .filter(column -> random.nextInt(5) < 2)
        .toList();
    Map<Key, Map<Column, String>> rows = new LinkedHashMap<>();
    for (int left = random.nextInt(4) == 0 ? 5 : 1; left > 0; left--) {
      Map<Column, String> cells = new LinkedHashMap<>();
      columns.forEach(column -> cells.put(column, value(random)));
      rows.put(key(random), cells);
    }
    List<Object> values = new ArrayList<>();
    rows.forEach((key, cells) -> {
      values.addAll(List.of(key.k(), key.j()));
      values.addAll(cells.values());
    });
    String row = "(?, ?" + ", ?".repeat(columns.size()) + ")";
    String sql = "UPSERT INTO t (k, j"
        + columns.stream()
            .map(each -> ", " + (TableModel.DYNAMIC.contains(each) ? each.definition() : each))
            .collect(joining())
        + ") VALUES " + String.join(", ", Collections.nCopies(rows.size(), row));
    execute(scn, rows, sql, values.toArray());
  }

  private void update(Random random) throws SQLException {
    Column column = Run.pick(random, TableModel.withDynamic(table.declared()));

    String value = value(random);
    int from = random.nextInt(busyKeys);
    Map<Key, Map<Column, String>> rows = new HashMap<>();
    visibleKeys().stream()
        .filter(key -> key.k() >= from && key.k() <= from + 1)
        .forEach(key -> rows.put(key, Collections.singletonMap(column, value)));
    String target = TableModel.DYNAMIC.contains(column) ? "t (" + column.definition() + ")" : "t";
    String sql = "UPDATE " + target + " SET " + column.name() + " = ? WHERE k BETWEEN ? AND ?";
    execute(null, rows, sql, value, from, from + 1);
  }

  private void delete(Random random, Long scn) throws SQLException {
    List<Key> keys =
        List.copyOf(scn == null ? visibleKeys() : table.asOf(scn - 1).keySet());
    Map<Key, Map<Column, String>> rows = new HashMap<>();
    if (!keys.isEmpty() && random.nextBoolean()) {
      Key key = Run.pick(random, keys);
      rows.put(key, null);
      execute(scn, rows, "DELETE FROM t WHERE k = ? AND j = ?", key.k(), key.j());
    } else {
      int k = random.nextInt(busyKeys);
      keys.stream().filter(key -> key.k() == k).forEach(key -> rows.put(key, null));
      execute(scn, rows, "DELETE FROM t WHERE k = ?", k);
    }
  }

  /** A transaction sees the rows that it wrote, even those whose keys date them as expired. */
  private Set<Key> visibleKeys() {
    Set<Key> keys = new TreeSet<>(table.present().keySet());
    keys.addAll(table
        .life()
        .rows(write -> write.stamp().commit() == commit.commit(), Long.MIN_VALUE)
        .keySet());
    return keys;
  }

  private void execute(Long scn, Map<Key, Map<Column, String>> rows, String sql, Object... values)
      throws SQLException {
    if (scn == null) {
      apply("", false, Call.sql(sql, values), rows, clock.now());
    } else {
      boolean mayRefuse = table.mayRefuse(scn - 1)
          || rows.keySet().stream().anyMatch(key -> table.dynamicCellsExpired(key, scn));
      apply("back-dated write", mayRefuse, Call.atScn(scn, sql, values), rows, scn);
    }
  }

  /** @param rows the cells that each row gets, or null to delete it */
  private void apply(
      String kind, boolean mayRefuse, Call call, Map<Key, Map<Column, String>> rows, long time)
      throws SQLException {
    run.askBoth(kind, mayRefuse, call).ifPresent(count -> {
      assertThat(count).as("the update count").containsExactly(Integer.toString(rows.size()));
      rows.forEach((key, cells) -> {
        Stamp stamp = new Stamp(table.life().rowTimestamped ? key.j() : time, commit.commit());
        table.life().add(new Write(key, stamp, commit.time(), cells));
        written.add(key);
      });
    });
  }

  private void finish() {
    if (!written.isEmpty()) {
      feed.committed(commit, written);
      written.clear();
    }
  }

  /** Writes the cells that differ from those of a past time. */
  void flashback(Random random) throws SQLException {
    long time = clock.pastTime(random);
    Life then = table.lifeAt(time);
    if (then == null) {
      return;
    }
    commit = clock.commit();
    long judged = then.rowTimestamped ? clock.now() : time;
    Map<Key, RowVersion> wanted = then.rowTimestamped
        ? then.rows(write -> write.committed() <= time, judged)
        : table.asOf(time);
    Map<Key, RowVersion> present = table.present();
    Map<Key, Map<Column, String>> rows = new HashMap<>();
    present.keySet().stream()
        .filter(key -> !wanted.containsKey(key))
        .forEach(key -> rows.put(key, null));
    wanted.forEach((key, row) -> {
      Map<Column, String> now =
          present.containsKey(key) ? present.get(key).values(clock.now()) : Map.of();
      Map<Column, String> cells = new HashMap<>();
      for (Column column : TableModel.withDynamic(table.declared())) {
        String value = row.values(judged).get(column);
        if (!Objects.equals(value, now.get(column))) {
          cells.put(column, value);
        }
      }
      if (!cells.isEmpty() || !present.containsKey(key)) {
        rows.put(key, cells);
      }
    });
    boolean mayRefuse =
        table.mayRefuse(time) || (then.rowTimestamped && time <= table.historyRanOutUntil());
    Call call = Call.sql("FLASHBACK TABLE t TO TIMESTAMP ?", time);
    apply("flashback", mayRefuse, call, rows, clock.now());
    finish();
  }

  private Key key(Random random) {
    int k = random.nextInt(random.nextInt(4) == 0 ? KEYS : busyKeys);
    if (!table.life().rowTimestamped) {
      return new Key(k, random.nextInt(2));
    }
    List<Key> known = List.copyOf(table.life().keys());
    Key key = known.isEmpty() || random.nextInt(3) == 0
        ? new Key(k, clock.anyTime(random))
        : Run.pick(random, known);
    clock.note(key.j());
    return key;
  }

  private static String value(Random random) {
    return random.nextInt(6) == 0 ? null : Integer.toString(random.nextInt(1_000));
  }
}
