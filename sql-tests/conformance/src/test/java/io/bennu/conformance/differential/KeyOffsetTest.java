package io.bennu.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A key OFFSET gives the rows that follow that key, for any key and in any direction. */
class KeyOffsetTest {
  private static final long SEED = 3;

  @Test
  void givesTheRowsAfterEachKey() throws SQLException {
    System.out.println("Key OFFSET from seed " + SEED);
    Random random = new Random(SEED);
    try (Connection connection = DriverManager.getConnection("jdbc:bennu:mem:keyOffset");
        Statement statement = connection.createStatement()) {
      for (int round = 0; round < 30; round++) {
        RandomTable table = new RandomTable("T" + round, random);
        statement.execute(table.createInBennu());
        statement.execute(table.insert(random, 20));
        List<String> key = table.key.stream().map(RandomTable.Column::name).toList();
        List<String> order = key.stream()
            .map(name -> name
                + (random.nextBoolean() ? " DESC" : "")
                + (random.nextBoolean() ? " NULLS LAST" : ""))
            .toList();
        String select = "SELECT " + String.join(", ", key) + " FROM " + table.name
            + (round % 3 == 0 ? "" : " ORDER BY " + String.join(", ", order));
        check(connection, select, key);
      }
    }
  }

  private static void check(Connection connection, String select, List<String> key)
      throws SQLException {
    String page = "%s LIMIT 3 OFFSET (%s) = (%s)"
        .formatted(
            select,
            String.join(", ", key),
            String.join(", ", Collections.nCopies(key.size(), "?")));
    try (PreparedStatement whole = connection.prepareStatement(select);
        PreparedStatement paged = connection.prepareStatement(page)) {
      List<List<Object>> all = rows(whole, key.size());
      assertThat(all).isNotEmpty();
      for (int i = 0; i < all.size(); i++) {
        for (int part = 0; part < key.size(); part++) {
          paged.setObject(part + 1, all.get(i).get(part));
        }
        assertThat(rows(paged, key.size()))
            .as("%s after %s", page, all.get(i))
            .isEqualTo(all.subList(i + 1, Math.min(all.size(), i + 4)));
      }
    }
  }

  private static List<List<Object>> rows(PreparedStatement query, int width) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (ResultSet result = query.executeQuery()) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= width; i++) {
          row.add(result.getObject(i));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
