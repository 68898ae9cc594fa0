package io.bennu.conformance.hbase;

import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cluster.base.Regions;
import io.bennu.conformance.Eventually;
import io.bennu.conformance.Sql;
import io.bennu.conformance.cluster.ForeignViewsContract;
import io.bennu.conformance.cluster.OtherTables;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * On a real HBase, with what only that has: its own tables, deletes, and rows in several replies.
 */
@Tag("hbase")
class HBaseForeignViewsTest extends ForeignViewsContract {
  private static final TableName TABLE = TableName.valueOf("t1");

  private final ProbedCluster cluster = ProbedCluster.shared();

  @AutoClose
  private final HBaseDatabase database = new HBaseDatabase(cluster.processes().url());

  @AutoClose
  private final HBaseOtherTables tables = new HBaseOtherTables(cluster.hbase());

  HBaseForeignViewsTest() throws IOException, InterruptedException {}

  @Override
  protected String url() {
    return database.url();
  }

  @Override
  protected OtherTables others() {
    return tables;
  }

  @Test
  void theTablesOfHBaseAndOfBennuCannotBeMapped() throws Exception {
    run("CREATE TABLE own (k VARCHAR PRIMARY KEY)");
    String key = " (pk VARBINARY PRIMARY KEY)";
    fails("42501", () -> run("CREATE VIEW \"hbase:meta\"" + key));
    fails("42501", () -> run("CREATE VIEW \"hbase\".\"acl\"" + key));
    try (Regions regions = database.regions();
        HBaseDatabase other = new HBaseDatabase(cluster.processes().url());
        var second = DriverManager.getConnection(other.url())) {
      assertThat(regions.tables()).hasSizeGreaterThan(1);
      for (String table : regions.tables()) {
        String create = "CREATE VIEW \"%s:%s\"%s".formatted(database.namespace(), table, key);
        fails("42501", () -> run(create));
        fails("42501", () -> Sql.run(second, create));
      }
    }
  }

  @Test
  void deletesShowAndADisabledTableIsNamed() throws Exception {
    sample();
    try (Table table = tables.connection().getTable(TABLE)) {
      table.delete(new Delete(bytes("a")).addColumn(bytes("f1"), bytes("val"), 15));
      table.delete(new Delete(bytes("b")));
    }
    assertThat(query("SELECT * FROM \"t1\"")).containsExactly("a | 40 | Ann", "c | NULL | Cy");
    tables.admin().disableTable(TABLE);
    for (String where : List.of("pk IN ('a', 'c')", "pk = 'a'", "TRUE")) {
      assertThat((Throwable) fails("58030", () -> query("SELECT * FROM \"t1\" WHERE " + where)))
          .hasMessageContaining("t1 is disabled");
    }
  }

  @Test
  void aWideRowGoesOnAfterItsRegionSplitsAndMoves() throws Exception {
    int count = 3_000;
    table("t1", cell("a", "f1:val", 1, 1L), cell("z", "f1:val", 1, 2L));
    tables.put(
        "t1",
        IntStream.range(0, count)
            .mapToObj(i -> cell("m", "f1:q%05d".formatted(i), 1, "x".repeat(5_000)))
            .toList());
    run(VIEW);
    try (Statement statement = connection.createStatement();
        ResultSet cells =
            statement.executeQuery("SELECT qualifier FROM TABLE(CELLS('\"t1\"')) WHERE pk > 'c'")) {
      for (int i = 0; i < count; i++) {
        assertThat(cells.next()).isTrue();
        assertThat(cells.getString(1)).isEqualTo("q%05d".formatted(i));
        if (i == 10) {
          tables.stir("t1", new Random(1));
        } else if (i == count / 2) {
          tables.admin().split(TABLE, bytes("k"));
          Eventually.get(() -> tables.admin().getRegions(TABLE), regions -> regions.size() == 3);
        }
      }
      assertThat(Sql.rows(cells)).containsExactly("val");
    }
    assertThat(query("SELECT pk, \"val\" FROM \"t1\" ORDER BY pk DESC"))
        .containsExactly("z | 2", "m | NULL", "a | 1");
  }
}
