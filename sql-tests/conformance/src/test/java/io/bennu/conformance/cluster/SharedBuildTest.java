package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static io.bennu.conformance.cluster.TwoFronts.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes and constraints over existing rows, while another process writes and runs DDL. */
@Timeout(120)
class SharedBuildTest {
  private static final String TABLE =
      "CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER, b.v INTEGER)";
  private static final String FILL =
      "UPSERT INTO t " + numbers(40) + "SELECT i, i, MOD(i, 7) FROM n";

  /** Each keeps U unique, but hands its values from row to row. */
  private static String write(Random random) {
    int key = 1 + random.nextInt(50);
    return switch (random.nextInt(4)) {
      case 0 -> "DELETE FROM t WHERE k = " + key;
      case 1 -> "UPDATE t SET u = 100 - u WHERE u IN (%d, %d)".formatted(key, 100 - key);
      case 2 -> "UPSERT INTO t (k, u) VALUES (%d, NULL)".formatted(key);
      default -> "UPSERT INTO t (k, v) VALUES (%d, %d)".formatted(key, random.nextInt(7));
    };
  }

  private static void defineAmidWrites(
      TwoFronts fronts, Connection definer, String ddl, Supplier<String> writes) throws Exception {
    List<Future<Integer>> started = new ArrayList<>();
    fronts.atEachRequest(
        request -> {
          if (started.isEmpty() || TwoFronts.endsWithin(10, started.get(started.size() - 1))) {
            started.add(fronts.start(fronts.second, writes.get()));
          }
        },
        () -> run(definer, ddl));
    for (Future<Integer> write : started) {
      write.get();
    }
  }

  @Test
  void anIndexHasEveryWriteThatCameWhileItWasBuilt() throws Exception {
    soHasThatOfAnyTable(" SALT_BUCKETS = 3");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"", " TTL = 3600 SPLIT ON (20)", " VERSIONS = 5"})
  void soHasThatOfAnyTable(String options) throws Exception {
    Random random = new Random(options.length());
    try (TwoFronts fronts = new TwoFronts(TABLE + options, FILL)) {
      for (String ddl : List.of(
          "CREATE UNIQUE INDEX by_u ON t (u) INCLUDE (v)",
          "CREATE INDEX by_sum ON t (u + v DESC)",
          "ALTER INDEX by_u ON t REBUILD")) {
        defineAmidWrites(fronts, fronts.first, ddl, () -> write(random));
      }
      fronts.requireSound(2);
      assertThat(fronts.unownedStorages()).isZero();
    }
  }

  @Test
  void soHasThatOfATenantAndThatOfAView() throws Exception {
    Random random = new Random(1);
    try (TwoFronts fronts = new TwoFronts(
        "CREATE TABLE t (owner VARCHAR NOT NULL, k INTEGER NOT NULL, v INTEGER,"
            + " CONSTRAINT pk PRIMARY KEY (owner, k)) MULTI_TENANT = TRUE, SALT_BUCKETS = 2",
        "UPSERT INTO t " + numbers(30) + "SELECT CHR(97 + MOD(i, 3)), i, i FROM n",
        "CREATE VIEW low AS SELECT * FROM t WHERE v < 15")) {
      Supplier<String> writes = () -> "UPSERT INTO t VALUES ('%c', %d, %d)"
          .formatted('a' + random.nextInt(3), random.nextInt(30), random.nextInt(30));
      Connection tenant = fronts.connect(1, ";TenantId=b");
      run(tenant, "CREATE VIEW mine AS SELECT * FROM t");

      defineAmidWrites(fronts, tenant, "CREATE INDEX own ON mine (v)", writes);
      defineAmidWrites(fronts, fronts.first, "CREATE INDEX by_v ON low (v)", writes);

      fronts.requireSound(2);
    }
  }

  @Test
  void aDuplicateThatComesDuringTheBuildRefusesIt() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE, FILL)) {
      fronts.beforeFirstRowOf("BY_U", () -> run(fronts.second, "UPSERT INTO t VALUES (99, 7, 0)"));

      fails("23505", () -> run(fronts.first, "CREATE UNIQUE INDEX by_u ON t (u)"));
      fails("23505", () -> run(fronts.second, "CREATE UNIQUE INDEX by_u ON t (u)"));

      fronts.requireSound(0);
      assertThat(fronts.unownedStorages()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ADD CONSTRAINT c CHECK (COALESCE(u, 0) > 0)", "ALTER COLUMN u SET NOT NULL"})
  void aConstraintAndAWriteThatBreaksItNeverBothSucceed(String change) throws Exception {
    Set<Boolean> outcomes = new HashSet<>();
    for (int at = 0; outcomes.size() < 2; at++) {
      try (TwoFronts fronts = new TwoFronts(TABLE, "UPSERT INTO t VALUES (1, 1, 1)")) {
        int chosen = at;
        List<Future<Integer>> write = new ArrayList<>();
        Throwable refusal = catchThrowable(() -> fronts.atEachRequest(
            request -> {
              if (request == chosen) {
                write.add(fronts.start(fronts.second, "UPSERT INTO t VALUES (2, NULL, 0)"));
              }
            },
            () -> run(fronts.first, "ALTER TABLE t " + change)));
        Throwable lost = catchThrowable(write.get(0)::get);

        assertThat(lost == null).isEqualTo(refusal != null);
        assertThat(((SQLException) (lost == null ? refusal : lost.getCause())).getSQLState())
            .startsWith("23");
        fronts.requireSound(0);
        outcomes.add(lost == null);
      }
    }
  }

  @Test
  void aBuildHoldsUpOnlyTheDdlOfItsOwnTable() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE, FILL)) {
      List<Future<Integer>> waiting = new ArrayList<>();
      fronts.beforeFirstRowOf("BY_V", () -> {
        run(
            fronts.second,
            "CREATE TABLE other (k INTEGER PRIMARY KEY, v INTEGER)",
            "CREATE INDEX other_v ON other (v)",
            "UPSERT INTO t (k, note VARCHAR) VALUES (1, 'its first dynamic cell')");
        fronts.third.dropLeftovers();
        waiting.add(fronts.start(fronts.second, "CREATE INDEX by_v ON t (u)"));
        assertThat(waiting.get(0)).isNotDone();
      });

      run(fronts.first, "CREATE INDEX by_v ON t (v)");

      assertThatThrownBy(waiting.get(0)::get)
          .hasMessageContaining("BY_V")
          .hasMessageContaining("exists");
      fronts.requireSound(2);
    }
  }

  @Test
  void aCancelledBuildLeavesNothing() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE, FILL);
        Statement statement = fronts.first.createStatement()) {
      fronts.beforeFirstRowOf("BY_V", () -> {
        statement.cancel();
        run(fronts.second, "UPSERT INTO t VALUES (1, 1, 5)");
      });

      fails("57014", () -> statement.execute("CREATE INDEX by_v ON t (v)"));

      run(fronts.second, "ALTER TABLE t DROP COLUMN v");
      fronts.requireSound(0);
      assertThat(fronts.unownedStorages()).isZero();
    }
  }

  @Test
  void aBuilderThatWasGivenUpForDeadChangesNothing() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE, FILL)) {
      fronts.beforeFirstRowOf("BY_V", () -> {
        fronts.expireFirst();
        run(fronts.second, "TRUNCATE TABLE t");
        fronts.database.client(1).reconnect();
      });

      fails("40001", () -> run(fronts.first, "CREATE INDEX by_v ON t (v)"));

      fronts.requireSound(0);
      assertThat(fronts.unownedStorages()).isZero();
    }
  }

  @Tag("long")
  @Test
  void nobodyLosesATableToTheIdsThatSuchABuilderHadSetAside() throws Exception {
    int failures = 0;
    for (int at = 0; at < 16; at++) {
      try (TwoFronts fronts = new TwoFronts(TABLE, "UPSERT INTO t VALUES (1, 1, 1)")) {
        int chosen = at;
        Throwable failure = catchThrowable(() -> fronts.atEachRequest(
            request -> {
              if (request == chosen) {
                fronts.expireFirst();
                fronts.third.dropLeftovers();
                TwoFronts.unchecked(() -> run(
                    fronts.second,
                    "CREATE TABLE other (k INTEGER PRIMARY KEY)",
                    "UPSERT INTO other VALUES (7)"));
                fronts.database.client(1).reconnect();
              }
            },
            () -> run(fronts.first, "CREATE INDEX by_v ON t (v)")));

        failures += failure == null ? 0 : 1;
        assertThat(rows(fronts.connect(3, ""), "SELECT * FROM other")).containsExactly("7");
        assertThat(fronts.check().problems()).isEmpty();
      }
    }
    assertThat(failures).isPositive();
  }

  @Test
  void aLargeIndexStartsWithAsManyRegionsAsItsTable() throws Exception {
    try (TwoFronts fronts = new TwoFronts(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SPLIT ON (10)",
        "UPSERT INTO t " + numbers(20_000) + "SELECT i, -i FROM n",
        "CREATE INDEX by_v ON t (v)")) {
      assertThat(fronts.regionsOf("BY_V"))
          .hasSize(2)
          .allSatisfy(region -> assertThat(region.keys().size()).isBetween(9_000, 11_000));
    }
  }
}
