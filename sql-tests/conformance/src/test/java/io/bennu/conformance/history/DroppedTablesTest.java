package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.history.Server.Route;
import io.bennu.engine.TinyEngine;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The catalog forgets dropped tables whose rows are gone, and still answers nothing wrongly. */
class DroppedTablesTest {
  private static final String TOO_OLD = "72000";
  private static final String CREATE =
      "CREATE TABLE %s (k INTEGER PRIMARY KEY, v INTEGER) HISTORY='%d milliseconds'";

  private final AtomicLong now = new AtomicLong(1_000);

  @TempDir
  Path folder;

  private Server open() throws SQLException {
    return new Server(TinyEngine.open(folder, now::get), Route.EMBEDDED);
  }

  private void run(Server server, String... statements) throws SQLException {
    for (String statement : statements) {
      now.addAndGet(10);
      Call.run(server.usual(), statement);
    }
  }

  /** The rows, or the SQLState. */
  private static String outcome(Server server, Call call) {
    try {
      return call.work().on(server).toString();
    } catch (SQLException e) {
      if (e.getSQLState().startsWith("XX")) {
        throw new AssertionError(call.text(), e);
      }
      return e.getSQLState();
    }
  }

  @Test
  void dropsAndTruncationsLeaveOneTableBehindForEachThatLives() throws SQLException {
    try (Server server = open()) {
      run(server, CREATE.formatted("kept", 0));
      for (int round = 0; round < 10; round++) {
        String name = "temp" + round;
        run(
            server,
            CREATE.formatted(name, 0),
            "CREATE INDEX by_v ON " + name + " (v)",
            "UPSERT INTO " + name + " (k, v, extra INTEGER) VALUES (1, 2, 3)",
            "DROP TABLE " + name,
            "UPSERT INTO kept VALUES (1, 1)",
            "TRUNCATE TABLE kept");
      }
      run(server, CREATE.formatted("temp0", 0), "UPSERT INTO kept VALUES (2, 2)");
      server.engine.sweep();
      assertThat(server.engine.tablesInCatalog()).isEqualTo(3);
    }
    try (Server server = open()) {
      assertThat(server.engine.tablesInCatalog()).isEqualTo(3);
      assertThat(outcome(server, Call.sql("SELECT * FROM kept"))).isEqualTo("[2|2]");
      for (Call call : List.of(
          Call.atScn(1_045, "SELECT * FROM temp0"),
          Call.atScn(1_065, "SELECT * FROM kept"),
          Call.sql("SELECT * FROM kept FOR SYSTEM_TIME BETWEEN 1060 AND 1065"),
          Call.sql("SELECT * FROM TABLE(CHANGES('kept', NULL))"),
          Call.sql("FLASHBACK TABLE temp1 TO BEFORE DROP"))) {
        assertThat(outcome(server, call)).as(call.text()).isEqualTo(TOO_OLD);
      }
    }
  }

  @Test
  void aTableThatAlwaysHasMoreToSweepDoesNotKeepDroppedOnes() throws SQLException {
    try (Server server = new Server(TinyEngine.inMemory(now::get), Route.EMBEDDED)) {
      run(server, CREATE.formatted("busy", 0));
      for (int round = 0; round < 5; round++) {
        run(
            server,
            CREATE.formatted("a", 0),
            "DROP TABLE a",
            CREATE.formatted("b", 0),
            "DROP TABLE b");
        run(server, "UPSERT INTO busy VALUES (1, " + round + ")", "SELECT 1");
        server.engine.sweepOneStep();
        assertThat(server.engine.tablesInCatalog()).isEqualTo(1);
      }
    }
  }

  @Test
  void aPlanThatWasMadeForAForgottenTableDoesNotRefuseALaterTime() throws SQLException {
    String query = "SELECT k FROM t FOR SYSTEM_TIME AS OF ?";
    try (Server server = new Server(TinyEngine.inMemory(now::get), Route.EMBEDDED)) {
      run(server, CREATE.formatted("t", 0), "UPSERT INTO t VALUES (1, 1)", "DROP TABLE t");
      run(server, CREATE.formatted("t", 100), "UPSERT INTO t VALUES (2, 2)");
      assertThat(outcome(server, Call.sql(query, 1_025))).isEqualTo("[1]");
      server.engine.sweep();

      assertThat(outcome(server, Call.sql(query, now.getAndAdd(10)))).isEqualTo("[2]");
      assertThat(outcome(server, Call.sql(query, 1_025))).isEqualTo(TOO_OLD);
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("bennu.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anAnswerIsThatOfADatabaseWhichKeepsEverythingOrARefusal(int seed) throws SQLException {
    Random random = new Random(seed);
    List<String> told = new ArrayList<>();
    try (Server swept = new Server(TinyEngine.inMemory(now::get), Route.EMBEDDED);
        Server twin = new Server(TinyEngine.inMemory(now::get), Route.EMBEDDED)) {
      for (int step = 0; step < 80; step++) {
        Call change = Call.sql(change(random, step));
        now.addAndGet(10);
        boolean done = outcome(twin, change).startsWith("[");
        assertThat(outcome(swept, change).startsWith("["))
            .as("%s after %s", change.text(), told)
            .isEqualTo(done);
        if (done) {
          told.add(now + " " + change.text());
        }
        swept.engine.sweep();
        for (int i = 0; i < 4; i++) {
          Call read = read(random);
          assertThat(answer(swept, read))
              .as("%s after %s", read.text(), told)
              .isIn(answer(twin, read), TOO_OLD);
        }
      }
    }
  }

  /** At a time when no table had a name, it is either unknown or a later table without rows. */
  private static String answer(Server server, Call read) {
    return outcome(server, read).replace("42S02", "[]");
  }

  private static String name(Random random) {
    return Run.pick(random, List.of("a", "b"));
  }

  private static String change(Random random, int step) {
    String name = name(random);
    return switch (random.nextInt(10)) {
      case 0, 1 -> CREATE.formatted(name, Run.pick(random, List.of(0, 25, 95)));
      case 2 -> "DROP TABLE " + name;
      case 3, 4 -> "TRUNCATE TABLE " + name;
      case 5 -> "ALTER TABLE " + name + " RENAME TO " + name(random);
      case 6 ->
        "FLASHBACK TABLE " + name + " TO BEFORE DROP"
            + (random.nextBoolean() ? "" : " RENAME TO " + name(random));
      default -> "UPSERT INTO " + name + " VALUES (" + step + ", 0)";
    };
  }

  /** With no time to go by, a name that only forgotten tables had is unknown. */
  private static Call withTimeAsParameter(String sql, long time) {
    return new Call(sql + "? [" + time + "]", server -> {
      try {
        return Call.run(server.usual(), sql + "?", time);
      } catch (SQLException e) {
        if (e.getSQLState().equals("42S02")
            && outcome(server, Call.sql(sql + time)).equals(TOO_OLD)) {
          return Call.run(server.usual(), sql + time);
        }
        throw e;
      }
    });
  }

  private Call read(Random random) {
    String name = name(random);
    long time = random.nextLong(995, now.get());
    return switch (random.nextInt(6)) {
      case 0 -> Call.atScn(time, "SELECT k FROM " + name);
      case 1 -> Call.sql("SELECT k FROM " + name + " FOR SYSTEM_TIME AS OF " + time);
      case 2 -> withTimeAsParameter("SELECT k FROM " + name + " FOR SYSTEM_TIME AS OF ", time);
      case 3 ->
        Call.sql("SELECT k FROM %s FOR SYSTEM_TIME BETWEEN %d AND %d ORDER BY k, _valid_from"
            .formatted(name, time, random.nextLong(time, now.get())));
      case 4 -> Call.sql("SELECT k FROM " + name + " FOR SYSTEM_TIME ALL ORDER BY k, _valid_from");
      default -> Call.sql("SELECT _operation, k FROM TABLE(CHANGES('" + name + "', NULL))");
    };
  }
}
