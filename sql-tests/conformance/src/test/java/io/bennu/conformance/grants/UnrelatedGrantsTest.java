package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Staging;
import io.bennu.conformance.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A user's writes go on while their other grants change, as they do with each table that they make.
 */
@Timeout(120)
class UnrelatedGrantsTest {
  private static final int ROWS = 1500;
  private static final String COPY = "UPSERT INTO t SELECT NEXT VALUE FOR s, k FROM source";

  private final AtomicInteger made = new AtomicInteger();
  private TestDatabase database;
  private Connection root;
  private Connection maker;

  private void open(TestDatabase.Kind kind) throws SQLException {
    database = TestDatabase.create(kind);
    root = database.connect();
    run(
        root,
        "CREATE USER root PASSWORD 'r' ADMIN",
        "CREATE USER ann PASSWORD 'a'",
        "CREATE SEQUENCE s",
        "CREATE TABLE t (k BIGINT PRIMARY KEY, a.v BIGINT, b.w BIGINT)",
        "CREATE TABLE source (k BIGINT PRIMARY KEY)",
        "UPSERT INTO source WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < "
            + ROWS + ") SELECT n FROM r",
        "GRANT CREATE, USAGE ON DEFAULT SCHEMA TO ann",
        "GRANT SELECT, UPSERT ON t, source TO ann");
    maker = ann(false);
  }

  @AfterEach
  void close() throws Exception {
    maker.close();
    root.close();
    database.close();
  }

  /** If {@code staged}, it treats a few rows as too many for memory. */
  private Connection ann(boolean staged) throws SQLException {
    if (staged) {
      System.setProperty(Staging.ABOVE, "20000");
    }
    try {
      return database.connect("user=ann", "password=a");
    } finally {
      System.clearProperty(Staging.ABOVE);
    }
  }

  private void changeGrants() throws SQLException {
    run(maker, "CREATE SEQUENCE own" + made.incrementAndGet());
  }

  @Test
  void aWriteRunsOnce() throws Exception {
    assertRunsOnce(TestDatabase.Kind.MEM, false);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("io.bennu.conformance.TestDatabase#kinds")
  void aWriteRunsOnceOnEveryUrl(TestDatabase.Kind kind) throws Exception {
    assertRunsOnce(kind, false);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("io.bennu.conformance.TestDatabase#kinds")
  void aLargeWriteRunsOnce(TestDatabase.Kind kind) throws Exception {
    assertRunsOnce(kind, true);
  }

  private void assertRunsOnce(TestDatabase.Kind kind, boolean staged) throws Exception {
    open(kind);
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Void> changes = new FutureTask<>(() -> {
      while (!done.get()) {
        changeGrants();
      }
      return null;
    });
    int copies = 1;
    try (Connection ann = ann(staged)) {
      ann.setAutoCommit(false);
      run(ann, COPY);
      changeGrants();
      assertThat(rows(ann, "SELECT COUNT(*) FROM t")).containsExactly("" + ROWS);
      ann.commit();

      ann.setAutoCommit(true);
      new Thread(changes).start();
      try {
        for (; copies < 3 || made.get() < 5; copies++) {
          run(ann, COPY);
        }
      } finally {
        done.set(true);
        changes.get();
      }
    }
    assertThat(rows(root, "SELECT COUNT(*), MAX(k) FROM t"))
        .containsExactly(copies * ROWS + " | " + copies * ROWS);
  }

  @Test
  void aPlanThatIsNoLongerAllowedIsMadeAgain() throws SQLException {
    open(TestDatabase.Kind.SERVER);
    run(
        root,
        "UPSERT INTO t VALUES (1, 2, 3)",
        "CREATE TABLE u (k BIGINT PRIMARY KEY, v BIGINT, w BIGINT)",
        "GRANT UPSERT ON u TO ann");
    try (PreparedStatement copy = maker.prepareStatement("UPSERT INTO u SELECT * FROM t")) {
      copy.execute();
      run(root, "DELETE FROM u", "REVOKE ALL ON t FROM ann", "GRANT SELECT ON FAMILY t.a TO ann");
      copy.execute();
      assertThat(rows(root, "SELECT * FROM u")).containsExactly("1 | 2 | NULL");
      run(root, "GRANT SELECT ON t TO ann");
      copy.execute();
      assertThat(rows(root, "SELECT * FROM u")).containsExactly("1 | 2 | 3");
      run(root, "REVOKE UPSERT ON u FROM ann");
      fails("42501", copy::execute);
    }
  }
}
