package io.bennu.conformance.planning;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Whichever indexes, join order and strategies are chosen, the rows are H2's. The tables differ in
 * size, so that every choice is made. For a longer run, set {@code plans.rounds} and
 * {@code plans.seed}.
 */
class RandomPlansTest {
  private static final long SEED = Long.getLong("plans.seed", 1);
  private static final int ROUNDS = Integer.getInteger("plans.rounds", 3);
  private static final int QUERIES = 100;
  private static final List<Integer> SIZES = List.of(3, 12, 60, 1200);
  private static final List<String> HINTS = List.of(
      "INDEX(t0 t0_0) INDEX(t1 t1_0) INDEX(t2 t2_0) INDEX(t3 t3_0)",
      "INDEX(t0 t0_1 t0_2) INDEX(t1 t1_1 t1_2) INDEX(t2 t2_1 t2_2) INDEX(t3 t3_1 t3_2)",
      "USE_INDEX_OVER_DATA_TABLE",
      "USE_SORT_MERGE_JOIN",
      "NO_STAR_JOIN RANGE_SCAN",
      "NO_CHILD_PARENT_JOIN_OPTIMIZATION FORWARD_SCAN");

  @Test
  void everyPlanGivesTheRowsOfH2() throws SQLException {
    System.out.println("Random plans from seed " + SEED);
    StringBuilder plans = new StringBuilder();
    for (long seed = SEED; seed < SEED + ROUNDS; seed++) {
      try (Connection bennu = DriverManager.getConnection("jdbc:bennu:mem:plans");
          Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;DEFAULT_NULL_ORDERING=FIRST")) {
        round(seed, bennu, h2, plans);
      }
    }
    assertThat(plans).contains("LOOKUP JOIN", "HASH JOIN", "MERGE JOIN", "T3_0", "T3_1");
  }

  private static void round(long seed, Connection bennu, Connection h2, StringBuilder plans)
      throws SQLException {
    Random random = new Random(seed * 7919);
    List<String> schema = new ArrayList<>();
    for (int table = 0; table < SIZES.size(); table++) {
      List<String> ddl = definition("t" + table, random);
      String insert = insert("t" + table, SIZES.get(table), random);
      schema.addAll(ddl);
      Sql.run(bennu, ddl.toArray(String[]::new));
      Sql.run(bennu, insert);
      Sql.run(h2, "CREATE TABLE t" + table + " (a INT, b INT, c INT, d INT, e VARCHAR)", insert);
      Sql.run(h2, "CREATE INDEX ON t" + table + " (a)", "CREATE INDEX ON t" + table + " (d)");
    }
    for (int i = 0; i < QUERIES; i++) {
      String query = new RandomJoin(random, SIZES.size()).query();
      List<String> expected = rows(h2, query);
      String hint = HINTS.get(random.nextInt(HINTS.size()));
      for (String sql :
          List.of(query, query.replaceFirst("SELECT", "SELECT /*+ " + hint + " */"))) {
        String plan = String.join("\n", Sql.rows(bennu, "EXPLAIN " + sql));
        plans.append(plan);
        assertThat(rows(bennu, sql))
            .as("seed %d: %s%n%s%n%s", seed, sql, String.join(";\n", schema), plan)
            .isEqualTo(expected);
      }
    }
  }

  private static List<String> rows(Connection connection, String query) throws SQLException {
    List<String> rows = Sql.rows(connection, query);
    return query.contains("ORDER BY") ? rows : rows.stream().sorted().toList();
  }

  private static List<String> definition(String table, Random random) {
    List<String> keys = List.of("a", "a DESC", "a, b", "b DESC, a", "e, a DESC");
    List<String> ddl = new ArrayList<>();
    ddl.add("DROP TABLE IF EXISTS " + table);
    ddl.add(
        "CREATE TABLE %s (a INT NOT NULL, b INT NOT NULL, c INT, d INT, e VARCHAR, PRIMARY KEY (%s)) SALT_BUCKETS=%d"
            .formatted(table, keys.get(random.nextInt(keys.size())), random.nextInt(3)));
    for (int index = 0; index < 3; index++) {
      List<String> parts = new ArrayList<>(List.of("b", "c", "d", "e", "LOWER(e)", "c + d"));
      Collections.shuffle(parts, random);
      parts = parts.stream().limit(1 + random.nextInt(2)).toList();
      boolean unique = random.nextInt(4) == 0;
      boolean covers = !parts.contains("c") && random.nextBoolean();
      String filter = new RandomJoin(random, 1).test(List.of(table)).replace(table + ".", "");
      ddl.add("CREATE %sINDEX %s_%d ON %s (%s%s)%s%s"
          .formatted(
              unique ? "UNIQUE " : "",
              table,
              index,
              table,
              parts.stream()
                  .map(part -> random.nextInt(3) == 0 ? part + " DESC" : part)
                  .collect(Collectors.joining(", ")),
              unique ? ", a" : "",
              covers ? " INCLUDE (c)" : "",
              index == 2 ? " WHERE " + filter : ""));
    }
    return ddl;
  }

  private static String insert(String table, int size, Random random) {
    return IntStream.range(0, size)
        .mapToObj(row -> "(%d, %d, %s, %s, %s)"
            .formatted(
                row,
                random.nextInt(8),
                random.nextInt(6) == 0 ? null : random.nextInt(8),
                random.nextInt(6) == 0 ? null : random.nextInt(Math.max(8, size / 2)),
                random.nextInt(6) == 0
                    ? null
                    : (random.nextBoolean() ? "'x" : "'X") + random.nextInt(6) + "'"))
        .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
  }
}
