package io.bennu.conformance.hbase;

import static io.bennu.conformance.Sql.fails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.cluster.base.Regions;
import io.bennu.conformance.Sql;
import io.bennu.hbase.link.HBaseRegions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A view gives nobody more of an existing table than HBase's ACLs do. */
@Tag("hbase")
@Timeout(600)
class ForeignAclsTest {
  private static final String ACLS =
      """
      hbase.security.authorization=true
      hbase.coprocessor.master.classes=%1$s
      hbase.coprocessor.region.classes=%1$s,io.bennu.hbase.BennuCoprocessor
      """.formatted("org.apache.hadoop.hbase.security.access.AccessController");

  private static final byte[] ROW = "a".getBytes(UTF_8);

  @Test
  void nobodyReadsWithARegionServersRights(@TempDir Path home) throws Exception {
    try (LocalCluster cluster = new LocalCluster(home, 1, Map.of("LOCAL_HBASE_SETTINGS", ACLS));
        var hbase = ConnectionFactory.createConnection(cluster.settings());
        HBaseOtherTables tables = new HBaseOtherTables(hbase);
        HBaseDatabase database = new HBaseDatabase(cluster.url());
        Connection admin = DriverManager.getConnection(database.url())) {
      tables.create("T", List.of("0"), List.of());
      tables.put("T", List.of(new Cell(ROW, "0", "V".getBytes(UTF_8), 1, ROW)));
      Sql.run(
          admin,
          "CREATE VIEW t (k VARCHAR PRIMARY KEY, v VARCHAR)",
          "CREATE VIEW lent AS SELECT UPPER(v) AS v FROM t",
          "CREATE USER boss PASSWORD 'boss-password' ADMIN",
          "CREATE USER ann PASSWORD 'ann-password'",
          "GRANT SELECT ON t TO ann",
          "GRANT SELECT ON lent TO ann");
      assertThat(Sql.rows(admin, "SELECT v FROM lent")).containsExactly("A");
      try (Connection ann = DriverManager.getConnection(database.url(), "ann", "ann-password")) {
        for (String from : List.of("t", "t WHERE k = 'a'", "lent", "TABLE(CELLS('t'))")) {
          assertThat((Throwable) fails("42501", () -> Sql.rows(ann, "SELECT * FROM " + from)))
              .hasMessageContaining("bennu server");
        }
      }

      var reading =
          Permission.newBuilder(TableName.valueOf("T")).withActions(Permission.Action.READ);
      tables.admin().grant(new UserPermission("reader", reading.build()), false);
      var wanted =
          new ForeignTables.Wanted(Map.of("0", List.of(KeyRange.ALL)), false, 0, Long.MAX_VALUE, 1);
      try (var asReader = ConnectionFactory.createConnection(cluster.settings(), user("reader"));
          var asStranger =
              ConnectionFactory.createConnection(cluster.settings(), user("stranger"));
          Regions reader = new HBaseRegions(asReader, false, "none", "HBase", () -> {});
          Regions stranger = new HBaseRegions(asStranger, false, "none", "HBase", () -> {})) {
        denied(() -> reader.foreign().families("T"));
        denied(
            () -> stranger.foreign().scan("T", KeyRange.ALL, false, wanted, 1).next(() -> {}));
        denied(() -> stranger.foreign().get("T", List.of(Key.wrap(ROW)), wanted));
        assertThat(reader.foreign().starts("T")).containsExactly(Key.MIN);
        assertThat(reader
                .foreign()
                .get("T", List.of(Key.wrap(ROW)), wanted)
                .next(() -> {})
                .value())
            .isEqualTo(ROW);
      }
    }
  }

  private static User user(String name) {
    return User.create(UserGroupInformation.createRemoteUser(name));
  }

  private static void denied(ThrowingCallable call) {
    assertThatThrownBy(call).extracting(SqlError::of).isEqualTo(SqlError.NOT_PERMITTED);
  }
}
