package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static io.bennu.conformance.cluster.TwoFronts.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bennu.api.admin.BackupRequest;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.wire.Service;
import io.bennu.jdbc.Stores;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What an administrator can look at in a cluster. */
@Timeout(120)
class SharedCheckTest {
  private static final String[] TABLE = {
    "CREATE TABLE t (k INTEGER PRIMARY KEY, u INTEGER, b.v VARCHAR) SPLIT ON (3)",
    "CREATE INDEX by_u ON t (u)",
    "UPSERT INTO t (k, u, v, note VARCHAR) VALUES (1, 10, 'a', 'x'), (2, 20, 'b', 'y'), (3, 30, 'c', 'z')"
  };

  /** The newest cell of a family in the region's first row. */
  private static Cell firstCell(SimulatedRegion region, String family) {
    try (RowReader reader = region.scan(region.range(), false, List.of(family), 0)) {
      assertThat(reader.next()).isTrue();
      ByteWriter row = new ByteWriter(16);
      ByteWriter value = new ByteWriter(16);
      reader.appendRow(row);
      reader.appendValue(0, value);
      return new Cell(
          row.toArray(), family, CellFormat.qualifier(), reader.timestamp(0), value.toArray());
    }
  }

  private static void remove(SimulatedRegion region, String family) {
    region.delete(List.of(firstCell(region, family)));
  }

  @Test
  void aCheckNamesAnEntryThatIsMissingAndOneTooMany() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      CheckReport sound = fronts.check();
      assertThat(List.of(sound.tables(), sound.indexes(), sound.rows(), sound.problemCount()))
          .containsExactly(1L, 1L, 3L, 0L);

      remove(fronts.regionsOf("BY_U").get(0), "0");
      remove(fronts.regionsOf("T").get(1), "0");

      assertThat(fronts.check().problems())
          .hasSize(2)
          .anyMatch(problem -> problem.startsWith("Index BY_U of T: It lacks the entry (10, 1)"))
          .anyMatch(problem -> problem.startsWith("Index BY_U of T: It has the entry (30, 3)"));
      run(fronts.first, "ALTER INDEX by_u ON t REBUILD");
      fronts.requireSound(1);
    }
  }

  @Test
  void aCheckFindsAValueThatIsGoneAndACellThatIsCutShort() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      remove(fronts.regionsOf("T").get(0), "B");
      SimulatedRegion entries = fronts.regionsOf("BY_U").get(0);
      Cell whole = firstCell(entries, "0");
      entries.put(
          List.of(new Cell(
              whole.row(),
              "0",
              whole.qualifier(),
              whole.timestamp(),
              Arrays.copyOf(whole.value(), 9))),
          true);

      assertThat(fronts.check().problems())
          .extracting(problem -> problem.substring(0, problem.indexOf(':')))
          .containsExactly("Index BY_U of T", "Table T");
    }
  }

  @Test
  void aClusterThatIsOutOfReachIsNoDamage() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      fronts.database.client(2).beforeEachCall(request -> {
        if (TwoFronts.isFor(Service.READ, request)) {
          fronts.database.client(2).cutOff();
        }
      });

      assertThat(SqlError.of(catchThrowable(fronts::check))).isEqualTo(SqlError.CONNECTION_LOST);
    }
  }

  @Test
  void aBackupIsRefusedWithTheWayOut() throws Exception {
    try (TwoFronts fronts = new TwoFronts()) {
      assertThatThrownBy(() -> Stores.of(fronts.first).administer(new BackupRequest.Begin()))
          .hasMessageContaining("bennu copy");
    }
  }

  @Test
  void theViewsOfStorageShowRegions() throws Exception {
    try (TwoFronts fronts = new TwoFronts(TABLE)) {
      assertThat(
              rows(
                  fronts.first,
                  "SELECT index_name, column_family, start_key, row_count, disk_bytes > 0, memory_bytes, runs FROM system.tablets"))
          .containsExactly(
              "NULL | NULL | NULL | 2 | true | NULL | NULL",
              "NULL | NULL | (3) | 1 | true | NULL | NULL",
              "NULL | 0 | NULL | 3 | true | NULL | NULL",
              "BY_U | NULL | NULL | 3 | true | NULL | NULL");
      assertThat(
              rows(
                  fronts.first,
                  "SELECT disk_bytes FROM system.storage WHERE index_name IS NULL AND column_family IS NULL"))
          .containsExactly(""
              + fronts.regionsOf("T").stream()
                  .mapToLong(SimulatedRegion::byteSize)
                  .sum());
    }
  }

  @Test
  void theHeatMapCutsALargeTableIntoRangesFromEndToEnd() throws Exception {
    try (TwoFronts fronts = new TwoFronts(
        "CREATE TABLE t (k VARCHAR PRIMARY KEY)",
        "UPSERT INTO t " + numbers(12_000)
            + "SELECT 'user' || CAST(10000 + i AS VARCHAR) FROM n")) {
      List<String> starts = rows(
          fronts.second,
          "SELECT DISTINCT start_key FROM system.heat WHERE start_key > '' ORDER BY 1");

      assertThat(starts).hasSizeGreaterThan(10);
      assertThat(starts.get(0)).startsWith("('user1");
      assertThat(starts.get(starts.size() - 1)).startsWith("('user21");
    }
  }
}
