package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A process runs a statement that it has planned, straight after DDL in another. */
@Timeout(120)
class StaleCatalogTest {
  private static final int SET_COUNT = 12;

  @ParameterizedTest
  @CsvSource({"false, true", "true, true", "false, false", "true, false"})
  void aWriteGoesToTheTableThatHasTheNameNow(boolean large, boolean autoCommit) throws Exception {
    try (TwoFronts fronts = new TwoFronts("CREATE TABLE t (k INTEGER PRIMARY KEY)")) {
      Connection writer = large ? fronts.staging() : fronts.first;
      writer.setAutoCommit(autoCommit);
      PreparedStatement upsert = writer.prepareStatement("UPSERT INTO t VALUES (?)");
      execute(upsert, 1);
      run(fronts.second, "ALTER TABLE t RENAME TO u", "CREATE TABLE t (k INTEGER PRIMARY KEY)");
      execute(upsert, 2);
      assertThat(rows(fronts.second, "SELECT k FROM t")).containsExactly("2");
      assertThat(rows(fronts.second, "SELECT k FROM u")).containsExactly("1");
    }
  }

  @Test
  void aWriteFollowsTheColumnsNamesAndDefaults() throws Exception {
    try (TwoFronts fronts = new TwoFronts(
            "CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER, d INTEGER DEFAULT 1)");
        PreparedStatement insert =
            fronts.first.prepareStatement("INSERT INTO t (k, a) VALUES (?, 7)")) {
      execute(insert, 1);
      run(fronts.second, "ALTER TABLE t ALTER COLUMN d SET DEFAULT 2");
      execute(insert, 2);
      run(fronts.second, "ALTER TABLE t RENAME COLUMN a TO b", "ALTER TABLE t ADD a INTEGER");
      execute(insert, 3);
      assertThat(rows(fronts.second, "SELECT k, a, b, d FROM t"))
          .containsExactly("1 | NULL | 7 | 1", "2 | NULL | 7 | 2", "3 | 7 | NULL | 2");
    }
  }

  @Test
  void aWriteIsNotRefusedByARuleThatIsGone() throws Exception {
    try (TwoFronts fronts = new TwoFronts(
            "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER NOT NULL, CONSTRAINT low CHECK (k < 3))");
        PreparedStatement upsert = fronts.first.prepareStatement("UPSERT INTO t VALUES (?, ?)")) {
      upsert.setInt(2, 0);
      execute(upsert, 1);
      run(fronts.second, "ALTER TABLE t ALTER COLUMN v DROP NOT NULL");
      upsert.setObject(2, null);
      execute(upsert, 2);
      run(fronts.second, "ALTER TABLE t DROP CONSTRAINT low");
      execute(upsert, 3);
      assertThat(rows(fronts.second, "SELECT COUNT(*) FROM t")).containsExactly("3");
    }
  }

  @Test
  void aDrawIsFromTheSequenceAsItIsNow() throws Exception {
    try (TwoFronts fronts =
            new TwoFronts("CREATE TABLE t (k INTEGER PRIMARY KEY, n BIGINT)", "CREATE SEQUENCE s");
        PreparedStatement upsert =
            fronts.first.prepareStatement("UPSERT INTO t VALUES (?, NEXT VALUE FOR s)")) {
      execute(upsert, 1);
      run(fronts.second, "ALTER SEQUENCE s RESTART WITH 100");
      execute(upsert, 2);
      run(fronts.second, "DROP SEQUENCE s", "CREATE SEQUENCE s START WITH 200 MAXVALUE 200");
      execute(upsert, 3);
      run(fronts.second, "ALTER SEQUENCE s RESTART");
      execute(upsert, 4);
      assertThat(rows(fronts.second, "SELECT n FROM t")).containsExactly("1", "100", "200", "200");
    }
  }

  @Test
  void soIsThatOfAQuery() throws Exception {
    try (TwoFronts fronts = new TwoFronts("CREATE SEQUENCE s")) {
      String draw = "SELECT NEXT VALUE FOR s";
      for (int drawn = 1; drawn < 4; drawn++) {
        assertThat(rows(fronts.first, draw)).containsExactly("" + drawn);
      }
      run(fronts.second, "ALTER SEQUENCE s RESTART WITH 100");
      assertThat(rows(fronts.first, draw)).containsExactly("100");
      run(fronts.second, "DROP SEQUENCE s", "CREATE SEQUENCE s START WITH 200");
      assertThat(rows(fronts.first, draw)).containsExactly("200");
    }
  }

  @Test
  void aDrawThatARestartOvertakesRepeatsNoValue() throws Exception {
    try (TwoFronts fronts = new TwoFronts("CREATE SEQUENCE s")) {
      List<String> drawn = new ArrayList<>();
      for (int at = 0; at < 8; at++) {
        drawn.addAll(rows(fronts.first, "SELECT NEXT VALUE FOR s"));
        int chosen = at;
        String restart = "ALTER SEQUENCE s RESTART WITH " + 100 * (at + 1);
        fronts.atEachRequest(
            request -> {
              if (request == chosen) {
                TwoFronts.unchecked(() -> run(fronts.second, restart));
              }
            },
            () -> drawn.addAll(rows(fronts.first, "SELECT NEXT VALUE FOR s")));
      }
      assertThat(drawn).contains("100").doesNotHaveDuplicates();
    }
  }

  @Test
  void aCounterOfDdlThatFailedIsNotThatOfALaterSequence() throws Exception {
    try (TwoFronts fronts = new TwoFronts(
        "CREATE TABLE t (k INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v INTEGER)",
        "INSERT INTO t (v) VALUES (1), (2)",
        "TRUNCATE TABLE t")) {
      AtomicBoolean counted = new AtomicBoolean();
      fronts.database.client(1).beforeEachCall(request -> {
        if (counted.get()) {
          fronts.database.client(1).cutOff();
        }
        counted.compareAndSet(false, TwoFronts.asksOracle(SET_COUNT, request));
      });
      fails("08007", () -> run(fronts.first, "FLASHBACK TABLE t TO BEFORE DROP RENAME TO u"));
      fronts.expireFirst();
      fronts.third.dropLeftovers();
      for (String name : List.of("a", "b", "c")) {
        run(fronts.second, "CREATE SEQUENCE " + name);
        assertThat(rows(fronts.second, "SELECT NEXT VALUE FOR " + name)).containsExactly("1");
      }
    }
  }

  @Test
  void aSerializableReadOfARawTableConflictsWithTheFirstCellOfAFamily() throws Exception {
    try (TwoFronts fronts = new TwoFronts("CREATE TABLE t (k INTEGER PRIMARY KEY)")) {
      CellTable raw = fronts.second.unwrap(CellStore.class).createTable("r", Family.named("A"));
      fronts.first.setAutoCommit(false);
      fronts.first.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      assertThat(rows(fronts.first, "SELECT * FROM r")).isEmpty();
      run(fronts.first, "UPSERT INTO t VALUES (1)");
      raw.mutate(Mutation.of("row").put("A", "q", "v"));
      fails("40001", fronts.first::commit);
    }
  }

  @Test
  void viewsThatPassTheirNamesOnAreAllFound() throws Exception {
    try (TwoFronts fronts = new TwoFronts(
        "CREATE TABLE t (k INTEGER PRIMARY KEY)",
        "UPSERT INTO t VALUES (1), (2)",
        "CREATE VIEW a AS SELECT * FROM t WHERE k = 1",
        "CREATE VIEW b AS SELECT * FROM t WHERE k = 2")) {
      assertThat(rows(fronts.first, "SELECT k FROM a")).containsExactly("1");
      fronts.database.client(1).cutOff();
      run(fronts.second, "ALTER VIEW b RENAME TO c", "ALTER VIEW a RENAME TO b");
      fronts.database.client(1).reconnect();
      assertThat(rows(fronts.first, "SELECT k FROM b")).containsExactly("1");
      assertThat(rows(fronts.first, "SELECT k FROM c")).containsExactly("2");
      fails("42S02", () -> rows(fronts.first, "SELECT k FROM a"));
    }
  }

  private static void execute(PreparedStatement statement, int key) throws Exception {
    statement.setInt(1, key);
    statement.executeUpdate();
    if (!statement.getConnection().getAutoCommit()) {
      statement.getConnection().commit();
    }
  }
}
