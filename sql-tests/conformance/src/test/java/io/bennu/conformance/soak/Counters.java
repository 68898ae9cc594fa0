package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** One client's row of counters, through the cell API. */
final class Counters implements Client {
  private final String row;
  private final Map<String, Long> model = new TreeMap<>();

  Counters(int owner) {
    row = "row" + owner;
  }

  static void create(Connection connection) throws SQLException {
    connection
        .unwrap(CellStore.class)
        .createTable("counters", Family.named("C").history(Duration.ofMinutes(1)));
  }

  @Override
  public void step(Connection connection, Random random) throws SQLException {
    CellTable table = connection.unwrap(CellStore.class).table("counters");
    String qualifier = "q" + random.nextInt(200);
    long amount = random.nextInt(100);
    assertThat(table.increment(row, "C", qualifier, amount))
        .isEqualTo(model.merge(qualifier, amount, Long::sum));
    assertThat(table.get(row))
        .map(cell -> cell.value().toLong())
        .containsExactlyElementsOf(model.values());
  }
}
