package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A table of daily readings is loaded, changed, restarted and compacted. After each step it gives
 * H2's answers, and at each earlier time the answers that H2 gave then.
 */
@Timeout(120)
class LifecycleTest {
  private static final long SEED = 7;
  private static final List<String> PORTS = List.of("Oslo", "Oslo fjord", "Vigo");
  private static final List<String> SKIES = List.of("clear", "fog", "hail", "rain");
  private static final String COLUMNS = """
      port VARCHAR NOT NULL, taken DATE NOT NULL, sea.swell DECIMAL(4,1), sea.boats INTEGER,
      air.sky VARCHAR, CONSTRAINT pk PRIMARY KEY (port, taken)""";

  private static final List<String> QUERIES = List.of(
      "SELECT port, YEAR(taken), MONTH(taken), DAYOFMONTH(taken), swell, boats, sky FROM log"
          + " ORDER BY port, taken",
      "SELECT swell, sky FROM log WHERE port = 'Oslo'"
          + " AND taken BETWEEN DATE '2021-02-20' AND DATE '2021-03-10' ORDER BY taken DESC",
      "SELECT port, boats FROM log WHERE taken = DATE '2020-02-29' ORDER BY port",
      "SELECT port, COUNT(*), COUNT(sky), SUM(swell), MAX(boats) FROM log GROUP BY port ORDER BY 1",
      "SELECT sky, COUNT(*), MIN(swell) FROM log WHERE boats > 20 GROUP BY sky ORDER BY sky",
      "SELECT port, swell FROM log WHERE swell > 0 ORDER BY swell DESC, port, taken LIMIT 10");

  private static final List<String> CHANGES = List.of(
      "UPDATE log SET swell = swell + 2.5, sky = NULL WHERE sky = 'hail'",
      "DELETE FROM log WHERE port = 'Oslo' AND taken >= DATE '2021-03-01' OR boats = 3",
      "INSERT INTO log (port, taken, boats) VALUES ('Oslo', DATE '2021-03-05', 99)");

  /** H2's answers, by the time at which they held. */
  private final Map<Long, List<List<String>>> past = new LinkedHashMap<>();

  @ParameterizedTest
  @EnumSource(names = {"FILE", "SERVER"})
  void answersOutliveRestartsAndCompactions(TestDatabase.Kind kind) throws Exception {
    System.out.println("Lifecycle test from seed " + SEED);
    try (TestDatabase database = TestDatabase.create(kind);
        Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;DEFAULT_NULL_ORDERING=FIRST")) {
      load(h2, COLUMNS.replaceAll("\\w+\\.", ""));
      try (Connection bennu = database.connect()) {
        load(bennu, COLUMNS);
      }
      check(database, h2);
      for (String change : CHANGES) {
        try (Connection bennu = database.connect()) {
          assertThat(run(bennu, change)).isPositive().isEqualTo(run(h2, change));
          check(database, h2);
        }
        database.restart();
        try (Connection bennu = database.connect()) {
          check(database, h2);
          run(bennu, "COMPACT TABLE log");
          check(database, h2);
        }
      }
      database.restart();
      check(database, h2);
    }
  }

  private static void load(Connection connection, String columns) throws SQLException {
    run(connection, "CREATE TABLE log (" + columns + ")");
    Random random = new Random(SEED);
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO log VALUES (?, ?, ?, ?, ?)")) {
      for (int day = 0; day < 900; day++) {
        for (String port : PORTS) {
          bind(
                  insert,
                  port,
                  LocalDate.of(2020, 1, 1).plusDays(day),
                  random.nextInt(20) == 0 ? null : BigDecimal.valueOf(random.nextInt(90), 1),
                  random.nextInt(40),
                  SKIES.get(random.nextInt(SKIES.size())))
              .addBatch();
        }
      }
      insert.executeBatch();
    }
  }

  private void check(TestDatabase database, Connection h2) throws Exception {
    List<List<String>> expected = answers(h2);
    try (Connection now = database.connect()) {
      assertThat(answers(now)).isEqualTo(expected);
      if (!past.containsValue(expected)) {
        past.put(Sql.markTime(), expected);
      }
      for (Map.Entry<Long, List<List<String>>> saved : past.entrySet()) {
        try (Connection then = database.connect("CurrentSCN=" + saved.getKey())) {
          assertThat(answers(then)).isEqualTo(saved.getValue());
        }
      }
    }
  }

  private static List<List<String>> answers(Connection connection) throws SQLException {
    List<List<String>> answers = new ArrayList<>();
    for (String query : QUERIES) {
      answers.add(rows(connection, query));
    }
    return answers;
  }
}
