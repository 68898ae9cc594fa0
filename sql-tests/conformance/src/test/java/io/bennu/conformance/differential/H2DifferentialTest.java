package io.bennu.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.TestDatabase;
import io.bennu.conformance.differential.RandomStatement.Shape;
import io.bennu.exec.spill.Workspace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random statements over random tables give H2's answers: with literals that the driver lifts, with
 * literals that it does not, and with parameters. Writes come between the queries, half of the
 * rounds have indexes, half spill whatever can, and some run in one open transaction. The profile
 * {@code differential} sets {@code differential.rounds} for 100,000 statements;
 * {@code differential.seed} gives others.
 */
class H2DifferentialTest {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int ROUNDS = Integer.getInteger("differential.rounds", 6);
  private static final int STATEMENTS = 25;
  private static final int WRITE_INTERVAL = 10;
  private static final int WRITES = STATEMENTS / WRITE_INTERVAL;
  private static final MathContext COMPARED_DIGITS = new MathContext(8);

  @ParameterizedTest
  @EnumSource(Shape.class)
  void givesTheAnswersOfH2(Shape shape) throws Exception {
    System.out.println("Differential test of " + shape + " from seed " + SEED);
    List<String> differences = new ArrayList<>();
    int answered = 0;
    try (TestDatabase embedded = TestDatabase.create(TestDatabase.Kind.MEM);
        TestDatabase server = TestDatabase.create(TestDatabase.Kind.SERVER)) {
      for (long seed = SEED; seed < SEED + ROUNDS; seed++) {
        try (Connection bennu = (seed % 5 == 0 ? server : embedded).connect();
            Connection h2 =
                DriverManager.getConnection("jdbc:h2:mem:;DEFAULT_NULL_ORDERING=FIRST")) {
          if (seed % 4 >= 2) {
            System.setProperty(Workspace.MOST_HELD, Long.toString(seed % 3 * 200));
          }
          answered += round(shape, seed, bennu, h2, differences);
        } finally {
          System.clearProperty(Workspace.MOST_HELD);
        }
      }
    }
    assertThat(differences).isEmpty();
    assertThat(answered).as("statements that found rows").isGreaterThan(ROUNDS * STATEMENTS / 4);
  }

  private static int round(
      Shape shape, long seed, Connection bennu, Connection h2, List<String> differences)
      throws SQLException {
    Random random = new Random(seed * 7919 + shape.name().hashCode());
    List<RandomTable> tables = new ArrayList<>();
    for (int size : List.of(40, 15, 4)) {
      RandomTable table = new RandomTable("T" + size, random);
      String insert = table.insert(random, size);
      run(bennu, "DROP TABLE IF EXISTS " + table.name, table.createInBennu(), insert);
      run(h2, table.createInH2(), insert);
      if (seed % 2 == 0) {
        run(bennu, table.createIndexes(random));
      }
      tables.add(table);
    }
    bennu.setAutoCommit(seed % 7 != 6);
    int answered = 0;
    for (int i = 0; i < STATEMENTS + WRITES; i++) {
      boolean write = shape == Shape.WRITE || (i > 0 && i % WRITE_INTERVAL == 0);
      RandomStatement statement = new RandomStatement(write ? Shape.WRITE : shape, random, tables);
      String sql = statement.withLiterals();
      List<String> expected = answer(h2, statement, statement.forH2(), List.of());
      // The driver lifts nothing from a query in parentheses. A write can run only once.
      List<String> forms = write
          ? List.of(i % 2 == 0 ? sql : statement.withParameters())
          : List.of(sql, "(" + sql + ")", statement.withParameters());
      for (String form : forms) {
        List<String> actual;
        try {
          actual = answer(
              bennu, statement, form, form.contains("?") ? statement.parameters() : List.of());
        } catch (SQLException e) {
          actual = List.of(e.getMessage());
        }
        if (!actual.equals(expected)) {
          differences.add("%nseed %d: %s%n%s%n   H2 %s%nBennu %s%n"
              .formatted(seed, form, statement.parameters(), expected, actual));
          break;
        }
      }
      answered += expected.isEmpty() || (write && shape != Shape.WRITE) ? 0 : 1;
    }
    bennu.setAutoCommit(true);
    return answered;
  }

  private static void run(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** The rows of a query, or for a write its count and the rows that it leaves. */
  private static List<String> answer(
      Connection connection, RandomStatement source, String sql, List<Object> parameters)
      throws SQLException {
    try (PreparedStatement prepared =
            parameters.isEmpty() ? null : connection.prepareStatement(sql);
        Statement plain = connection.createStatement()) {
      for (int i = 0; i < parameters.size(); i++) {
        prepared.setObject(i + 1, parameters.get(i));
      }
      Statement used = prepared == null ? plain : prepared;
      if (prepared == null ? plain.execute(sql) : prepared.execute()) {
        return rows(used.getResultSet(), source.ordered());
      }
      int count = used.getUpdateCount();
      List<String> rows = rows(plain.executeQuery("SELECT * FROM " + source.table().name), false);
      rows.add(count + " changed");
      return rows;
    }
  }

  private static List<String> rows(ResultSet result, boolean ordered) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        Object value = result.getObject(i);
        if (value instanceof Number) {
          value = new BigDecimal(value.toString()).round(COMPARED_DIGITS).stripTrailingZeros();
        } else if (value instanceof Timestamp || value instanceof java.sql.Date) {
          value = result.getObject(i, LocalDateTime.class);
        }
        row.add(value);
      }
      rows.add(row.toString());
    }
    if (!ordered) {
      Collections.sort(rows);
    }
    return rows;
  }
}
