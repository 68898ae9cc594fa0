package io.bennu.conformance.history;

import static java.util.stream.Collectors.joining;

import io.bennu.conformance.history.Server.Route;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The history of a SQL table. */
final class TableHistory implements History {
  private final Run run;
  private final TableModel table;
  private final Feed feed;
  private final TableWrites writes;
  private final TableReads reads;
  private final VersionReads versions;
  private final boolean indexed;
  private final List<String> mayExpire = new ArrayList<>();
  private boolean lost;

  TableHistory(Run run, Random random) throws SQLException {
    this.run = run;
    boolean rowTimestamped = random.nextInt(4) == 0;
    indexed = random.nextBoolean();
    for (String family : List.of("", "P", "Q", "R")) {
      if (random.nextBoolean() && !(indexed && family.equals("P"))) {
        mayExpire.add(family);
      }
    }

    Rules rules = new Rules();
    String key =
        "k, j" + (random.nextBoolean() ? " DESC" : "") + (rowTimestamped ? " ROW_TIMESTAMP" : "");
    run.write(Call.sql("CREATE TABLE t (k INTEGER NOT NULL, j BIGINT NOT NULL, "
        + TableModel.FIRST_COLUMNS.stream().map(Column::definition).collect(joining(", "))
        + ", PRIMARY KEY (" + key + ")) "
        + rules.setAll(random, Stamp.ALWAYS, mayExpire)
        + (random.nextInt(3) == 0 ? ", SALT_BUCKETS=3" : "")));
    if (indexed) {
      String kind = random.nextInt(3) == 0 ? "LOCAL INDEX" : "INDEX";
      run.write(Call.sql("CREATE " + kind + " i ON t (a) INCLUDE (b)"));
    }
    run.clock.advance(1);
    table = new TableModel(new Life(rules, rowTimestamped), run.clock);
    feed = new Feed(run, table);
    writes = new TableWrites(run, table, feed, random);
    reads = new TableReads(run, table);
    versions = new VersionReads(run, table);
  }

  @Override
  public void step(Random random) throws SQLException {
    if (lost) {
      return;
    }
    int dice = random.nextInt(200);
    if (dice < 1) {
      dropAndComeBack(random);
    } else if (dice < 3) {
      truncate(random);
    } else if (dice < 5) {
      addOrDropColumn(random);
    } else if (dice < 11) {
      run.write(Call.sql(
          "ALTER TABLE t SET " + table.life().rules.setAny(random, run.clock.commit(), mayExpire)));
    } else if (dice < 13) {
      run.restart();
    } else if (dice < 16) {
      holdSnapshot(random);
    } else if (dice < 21) {
      writes.flashback(random);
    } else if (dice < 120) {
      change(random);
    } else {
      read(random);
    }
    age();
  }

  private void change(Random random) throws SQLException {
    int dice = random.nextInt(20);
    if (dice < 6) {
      writes.statement(random);
    } else if (dice < 7) {
      writes.transaction(random);
    } else if (dice < 10 && !table.life().rowTimestamped) {
      writes.backDated(random);
    } else if (dice < 17) {
      run.pause(random);
    } else {
      run.compact(random);
      compacted();
    }
    age();
  }

  private void read(Random random) throws SQLException {
    switch (random.nextInt(12)) {
      case 0, 1 -> reads.present(random);
      case 2 -> {
        if (indexed) {
          reads.throughIndex(random);
        }
      }
      case 3 -> versions.all(random);
      case 4 -> versions.between(random);
      case 5 -> reads.cells(random);
      case 6, 7 -> feed.read(random);
      default -> reads.past(run.clock.anyTime(random), random);
    }
  }

  /** Declares a dynamic column, which must keep its values, its past and its time of expiry. */
  @Override
  public void finish(Random random) throws SQLException {
    if (lost) {
      return;
    }
    long before = run.clock.pastTime(random);
    run.clock.advance(1);
    Column column = Run.pick(random, TableModel.DYNAMIC);
    run.write(Call.sql("ALTER TABLE t ADD " + column.definition()));
    table.add(column);
    age();
    reads.past(before, random);
    reads.everything();
    run.pause(random);
    run.compact(random);
    reads.everything();
  }

  private void age() {
    table.age();
    table.periods().forEach(period -> feed.age(period.life().rules));
    if (run.route == Route.LARGE_COMMITS) {
      // Each writes its tablets out, which applies retention.
      compacted();
    }
  }

  private void compacted() {
    table.compacted();
    feed.compacted();
  }

  private void addOrDropColumn(Random random) throws SQLException {
    List<Column> declared = table.declared();
    long generation = run.clock.commit().commit();
    if (declared.size() > TableModel.FIRST_COLUMNS.size()) {
      Column column = declared.get(declared.size() - 1);
      run.write(Call.sql("ALTER TABLE t DROP COLUMN " + column));
      table.drop(column);
    } else {
      Column column = new Column(Run.pick(random, Rules.FAMILIES), "E", "INTEGER", generation);
      run.write(Call.sql("ALTER TABLE t ADD " + column.definition()));
      table.add(column);
    }
  }

  /** A transaction's snapshot must outlast writes, expiry and compaction. */
  private void holdSnapshot(Random random) throws SQLException {
    TableReads.Query query =
        TableReads.query(random, table.present(), table.declared(), run.clock.now());
    String sql = query.sql().formatted("");
    try (Connection reader = run.connect()) {
      reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      reader.setAutoCommit(false);
      Call call = new Call(
          "in one snapshot: " + sql + " " + query.parameters(),
          server -> Call.run(reader, sql, query.parameters().toArray()));
      run.expect("", false, call, query.rows());
      for (int left = random.nextInt(10); left > 0; left--) {
        change(random);
      }
      run.expect("snapshot", false, call, query.rows());
    }
  }

  private void truncate(Random random) throws SQLException {
    Life old = table.life();
    run.write(Call.sql("TRUNCATE TABLE t"));
    feed.truncated(run.clock.commit());
    table.replaceLife(new Life(old.rules.copy(), old.rowTimestamped));
    if (random.nextInt(3) == 0 && comeBack(old, random)) {
      feed.skipToEnd();
    }
  }

  private void dropAndComeBack(Random random) throws SQLException {
    Life old = table.life();
    if (old.rules.most().history() > 10) {
      run.write(Call.sql("DROP TABLE t"));
      run.clock.commit();
      table.replaceLife(null);
      lost = !comeBack(old, random);
    }
  }

  private boolean comeBack(Life old, Random random) throws SQLException {
    run.clock.advance(Run.pick(random, List.of(0, 1, 5, 9, 40, 60)));
    age();
    if (random.nextBoolean()) {
      run.sweep();
      compacted();
    }
    if (random.nextInt(4) == 0) {
      run.restart();
      age();
    }
    reads.past(run.clock.anyTime(random), random);
    Call call = Call.sql("FLASHBACK TABLE t TO BEFORE DROP");
    if (run.askBoth("comeback", table.isOutlived(old), call).isEmpty()) {
      return false;
    }
    run.clock.commit();
    table.replaceLife(old);
    return true;
  }
}
