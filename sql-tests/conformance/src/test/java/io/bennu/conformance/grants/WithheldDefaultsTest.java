package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.TimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A new row gets its identities and computed defaults, also where its writer may not set them. */
class WithheldDefaultsTest extends Office {
  @BeforeEach
  void create() throws SQLException {
    admin(
        """
        CREATE TABLE t (k INTEGER PRIMARY KEY, card.v VARCHAR,
          pay.who VARCHAR NOT NULL DEFAULT CURRENT_USER, pay.made TIMESTAMP DEFAULT NOW(),
          pay.n INTEGER GENERATED ALWAYS AS IDENTITY) DISABLE_WAL = TRUE""",
        "UPSERT INTO t (k) VALUES (1), (2)",
        "CREATE VIEW part AS SELECT * FROM t",
        "ALTER VIEW part DROP COLUMN made");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "t    | SELECT, UPSERT ON FAMILY t.card | DELETE ON t",
        "t    | UPSERT ON FAMILY t.card         | SELECT, DELETE ON t",
        "part | SELECT, UPSERT ON part          | DELETE ON part",
        "part | UPSERT ON part                  | SELECT, DELETE ON t"
      })
  void newRowsGetThemAndOthersKeepTheirs(String name, String grant, String more)
      throws SQLException {
    admin("GRANT " + grant + " TO ann", "GRANT " + more + " TO ann");
    String first = "SELECT made, n FROM t WHERE k = 1";
    var before = rows(root, first);
    run(
        ann,
        "INSERT INTO " + name + " (k, v) VALUES (3, 'a')",
        "UPSERT INTO " + name + " (k, v) VALUES (4, 'b'), (1, 'b'), (5, 'b')",
        "UPDATE " + name + " SET v = 'c' WHERE k < 2");
    ann.setAutoCommit(false);
    run(
        ann,
        "DELETE FROM " + name + " WHERE k = 2",
        "UPSERT INTO " + name + " (k, v) VALUES (2, 'd'), (6, 'd')");
    ann.commit();
    assertThat(rows(root, "SELECT k, v, who FROM t"))
        .containsExactly(
            "1 | c | ROOT",
            "2 | d | ANN",
            "3 | a | ANN",
            "4 | b | ANN",
            "5 | b | ANN",
            "6 | d | ANN");
    assertThat(rows(root, "SELECT COUNT(made), COUNT(DISTINCT n) FROM t")).containsExactly("6 | 6");
    assertThat(rows(root, first)).isEqualTo(before);
  }

  @Test
  void theyAreWorkedOutWithTheWritersRightsAndClock() throws SQLException {
    admin(
        "CREATE SEQUENCE s START WITH 40",
        "ALTER TABLE t ADD pay.drawn BIGINT",
        "ALTER TABLE t ALTER COLUMN drawn SET DEFAULT NEXT VALUE FOR s",
        "GRANT SELECT ON t TO ann",
        "GRANT UPSERT ON FAMILY t.card TO ann");
    refused("UPSERT INTO t (k) VALUES (3)", "UPSERT INTO t (k, who) VALUES (3, 'x')");
    admin("GRANT USAGE ON SEQUENCE s TO ann");
    TimeZone original = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
    try (Connection phoenix = database.connect("user=ann", "password=a", "Mode=phoenix")) {
      run(ann, "UPSERT INTO t (k, v) VALUES (3, 'a')");
      run(phoenix, "UPSERT INTO t (k, v) VALUES (4, 'a')", "COMMIT");
      assertThat(rows(root, "SELECT ROUND((NOW() - made) * 24), drawn FROM t WHERE k > 2"))
          .containsExactly("0 | 40", "9 | 41");
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @Test
  void aTenantsRowIsNewWhateverOthersHave() throws SQLException {
    admin(
        """
        CREATE TABLE m (org VARCHAR NOT NULL, k INTEGER NOT NULL, card.v VARCHAR,
          pay.who VARCHAR DEFAULT CURRENT_USER, PRIMARY KEY (org, k))
          MULTI_TENANT = TRUE, SALT_BUCKETS = 2""",
        "UPSERT INTO m (org, k) VALUES ('acme', 1), ('zeta', 2)",
        "GRANT UPSERT ON FAMILY m.card TO ann");
    try (Connection acme = database.connect("user=ann", "password=a", "TenantId=acme")) {
      run(acme, "UPSERT INTO m VALUES (1, 'a'), (2, 'b')");
    }
    assertThat(rows(root, "SELECT org, k, who FROM m ORDER BY 1, 2"))
        .containsExactly("acme | 1 | ROOT", "acme | 2 | ANN", "zeta | 2 | ROOT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GRANT UPSERT ON t TO ann",
        "GRANT UPSERT ON FAMILY t.pay TO ann",
        "ALTER USER ann ADMIN"
      })
  void rowsWrittenBeforeAWiderGrantStillGetThem(String wider) throws SQLException {
    admin("GRANT UPSERT ON FAMILY t.card TO ann", "GRANT SELECT, DELETE ON t TO ann");
    ann.setAutoCommit(false);
    run(
        ann,
        "DELETE FROM t WHERE k = 2",
        "UPSERT INTO t (k, v) VALUES (1, 'a'), (2, 'a'), (3, 'a')",
        "INSERT INTO t (k, v) VALUES (4, 'a')");
    admin(wider);
    ann.commit();
    assertThat(rows(root, "SELECT k, who FROM t WHERE made IS NOT NULL AND n > 0"))
        .containsExactly("1 | ROOT", "2 | ANN", "3 | ANN", "4 | ANN");
  }
}
