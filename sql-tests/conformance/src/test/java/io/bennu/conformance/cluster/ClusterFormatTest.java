package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.conformance.Examples;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Holds what a cluster stores to its page. A change that fails here needs a new format number. */
@Timeout(120)
class ClusterFormatTest {
  private static final Path PAGE = Path.of("../../docs/cluster/layout.md");
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final int NUMBERS_PER_MILLI = 65_536;

  @AutoClose
  private final SimulatedDatabase database = new SimulatedDatabase();

  private final SimulatedCluster cluster = database.cluster();

  private void run(List<String> statements) throws Exception {
    try (Connection connection = DriverManager.getConnection(database.url())) {
      for (String sql : statements) {
        connection.createStatement().execute(sql);
      }
    }
  }

  private List<Cell> cells(String table) {
    List<String> families = cluster.table(table).families().stream().sorted().toList();
    List<Cell> cells = new ArrayList<>();
    for (Region region : cluster.regions(table)) {
      try (RowReader rows = region.scan(
          region.range(),
          false,
          families,
          new Region.Versions(0, Long.MAX_VALUE, Integer.MAX_VALUE))) {
        while (rows.next()) {
          ByteWriter row = new ByteWriter(16);
          rows.appendRow(row);
          for (int i = 0; i < rows.cellCount(); i++) {
            ByteWriter value = new ByteWriter(16);
            rows.appendValue(i, value);
            cells.add(new Cell(
                row.toArray(),
                families.get(rows.family(i)),
                rows.qualifier(i),
                rows.timestamp(i),
                value.toArray()));
          }
        }
      }
    }
    return cells;
  }

  /** By transaction, its commit number. */
  private NavigableMap<Long, Long> records() {
    NavigableMap<Long, Long> records = new TreeMap<>();
    for (Cell cell : cells(Oracle.TABLE)) {
      if (cell.family().equals("t")) {
        assertThat(line(cell)).matches("74\\w{16} t  0 \\w{16}");
        records.put(ByteBuffer.wrap(cell.row()).getLong(1), new ByteReader(cell.value()).getLong());
      }
    }
    return records;
  }

  private static String line(Cell cell) {
    return String.join(
        " ",
        HEX.formatHex(cell.row()),
        cell.family(),
        HEX.formatHex(cell.qualifier()),
        "" + cell.timestamp(),
        HEX.formatHex(cell.value()));
  }

  @Test
  void theExampleLeavesTheCellsThatThePageShows() throws Exception {
    run(Examples.statements(PAGE, "sql"));
    NavigableMap<Long, Long> records = records();
    List<String> lines = new ArrayList<>();
    for (String table : cluster.tables()) {
      if (!table.contains("-")) {
        continue;
      }
      lines.add(table);
      for (Cell cell : cells(table)) {
        assertThat(cell.qualifier()).asString(US_ASCII).isEqualTo("_0");
        String value = HEX.withDelimiter(" ").formatHex(cell.value());
        if (cell.family().equals("0")) {
          assertThat(new ByteReader(cell.value()).getLong())
              .isIn(0L, records.get(cell.timestamp()));
          value = "C " + value.substring(3 * Long.BYTES);
        }
        int transaction = records.headMap(cell.timestamp(), true).size();
        lines.add("  %-26s %-3s T%d  %s"
            .formatted(HEX.formatHex(cell.row()), cell.family(), transaction, value));
      }
    }
    assertThat(String.join("\n", lines) + "\n")
        .isEqualTo(Examples.blocks(PAGE, "text cells").get(0));
  }

  @Test
  void theSystemTableHasOnlyTheCellsThatThePageLists() throws Exception {
    long start = System.currentTimeMillis();
    run(List.of(
        "CREATE SEQUENCE s",
        "CREATE TABLE t (k BIGINT PRIMARY KEY)",
        "UPSERT INTO t VALUES (NEXT VALUE FOR s)",
        "COMPACT TABLE t"));
    List<Cell> cells = cells(Oracle.TABLE);
    List<String> lines = cells.stream().map(ClusterFormatTest::line).toList();
    List<String> always = List.of(
        "61 c 72 0 0124\\w{72}(\\w{16}){8}",
        "61 c 66\\w{16} 0 \\w{16}",
        "61 c 6E0000000000000001 \\d+ \\w{16}",
        "656C c  \\d+ 01\\w+",
        "656F0000000000000001 c  \\d+ 01\\w+",
        "657300000000000000020000000000000001 c  \\d+ 01\\w+");
    always.forEach(form -> assertThat(lines).as(form).anyMatch(line -> line.matches(form)));
    String others =
        "61 c 6D 0 (\\w{32})*|6569 c  \\d+ 0108\\w{16}|6574\\w{32} c  \\d+ 0108\\w{16}|74\\w{16} t  0 \\w{16}";
    assertThat(lines).allMatch(line -> line.matches(String.join("|", always) + "|" + others));

    ByteReader root = new ByteReader(cells.stream()
        .filter(cell -> line(cell).startsWith("61 c 72"))
        .findFirst()
        .orElseThrow()
        .value());
    root.getCount();
    root.getString();
    long ceiling = root.getLong();
    long catalogVersion = root.getLong();
    assertThat(catalogVersion)
        .isEqualTo(cells.stream()
            .filter(cell -> cell.row()[0] == 'e')
            .mapToLong(Cell::timestamp)
            .max()
            .orElseThrow());
    assertThat(catalogVersion / NUMBERS_PER_MILLI).isBetween(start, ceiling);
  }

  @Test
  void anotherFormatIsRefusedAndLeftAsItIs() {
    cluster.client().create(Oracle.TABLE, List.of("c", "t"), List.of());
    cluster
        .region(Oracle.TABLE, Key.MIN)
        .put(List.of(new Cell(new byte[] {'a'}, "c", new byte[] {'r'}, 0, new byte[] {2})), true);
    assertThat((Throwable) fails("08001", () -> DriverManager.getConnection(database.url())))
        .hasMessageContainingAll("format 2", "format 1");
    assertThat(cells(Oracle.TABLE)).map(ClusterFormatTest::line).containsExactly("61 c 72 0 02");
  }
}
