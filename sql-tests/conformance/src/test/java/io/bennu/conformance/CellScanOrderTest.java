package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.Cell;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans whose rows and families end at any place of a batch. */
class CellScanOrderTest {
  private static final List<String> FAMILIES = List.of("a", "b", "c");

  private final NavigableMap<String, NavigableMap<String, String>> rows = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void everyLimitGivesWholeRowsInOrder(long seed) throws SQLException {
    Random random = new Random(seed);
    try (Connection connection = DriverManager.getConnection("jdbc:bennu:mem:cellOrder" + seed);
        Statement sql = connection.createStatement()) {
      CellTable table = connection
          .unwrap(CellStore.class)
          .createTable("t", FAMILIES.stream().map(Family::named).toArray(Family[]::new));
      for (int round = 0; round < 2; round++) {
        table.mutate(randomMutations(random));
        for (int limit : List.of(1, 1 + random.nextInt(rows.size()), rows.size() - 1)) {
          assertThat(describe(table.get(Read.all().limit(limit)))).isEqualTo(expected(limit));
        }
        assertThat(describe(table.get(Read.all()))).isEqualTo(expected(rows.size()));
        sql.execute("COMPACT TABLE t");
      }
      sql.execute("DROP TABLE t");
    }
  }

  /** The later rows have fewer families, so that one goes on alone. */
  private List<Mutation> randomMutations(Random random) {
    List<Mutation> mutations = new ArrayList<>();
    for (int n = 0; n < 1_500; n++) {
      int number = random.nextInt(1_000);
      String row = "r" + (1_000 + number);
      if (random.nextInt(10) == 0) {
        rows.remove(row);
        mutations.add(Mutation.of(row).deleteRow());
        continue;
      }
      String family = FAMILIES.get(random.nextInt(3 - number / 334));
      Mutation mutation = Mutation.of(row);
      for (int cell = n % 500 == 7 ? 2_500 : random.nextInt(4); cell >= 0; cell--) {
        String value = Integer.toString(random.nextInt());
        mutation.put(family, "q" + cell, value);
        rows.computeIfAbsent(row, any -> new TreeMap<>()).put(family + ":q" + cell, value);
      }
      mutations.add(mutation);
    }
    return mutations;
  }

  private List<String> expected(int limit) {
    List<String> cells = new ArrayList<>();
    rows.keySet().stream()
        .limit(limit)
        .forEach(row -> rows.get(row).forEach((name, value) -> cells.add(row + name + value)));
    return cells;
  }

  private static List<String> describe(List<Cell> cells) {
    return cells.stream()
        .map(cell -> cell.row() + cell.family() + ":" + cell.qualifier() + cell.value())
        .toList();
  }
}
