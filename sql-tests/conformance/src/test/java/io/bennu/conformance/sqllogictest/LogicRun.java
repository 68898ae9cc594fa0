package io.bennu.conformance.sqllogictest;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/** Runs sqllogictest files, each on a new database, and counts what their records do. */
final class LogicRun {
  private final int stride;
  private final Map<String, Integer> byDesign = new TreeMap<>();
  private final List<String> failedStatements = new ArrayList<>();
  private final List<String> failedQueries = new ArrayList<>();
  private int passed;
  private int cascadedDrops;

  /** Runs every statement, and one query in {@code stride}. */
  LogicRun(int stride) {
    this.stride = stride;
  }

  void run(String file, List<LogicRecord> records) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:bennu:mem:" + UUID.randomUUID());
        Statement statement = connection.createStatement()) {
      int queries = 0;
      for (LogicRecord record : records) {
        String place = file + ":" + record.line() + " " + record.sql();
        if (!record.isQuery()) {
          execute(statement, record, place);
        } else if (queries++ % stride == 0) {
          query(statement, record, place);
        }
      }
    }
  }

  int queries() {
    return passed
        + failedQueries.size()
        + byDesign.values().stream().mapToInt(n -> n).sum();
  }

  int passed() {
    return passed;
  }

  List<String> failedStatements() {
    return failedStatements;
  }

  List<String> failedQueries() {
    return failedQueries;
  }

  @Override
  public String toString() {
    return "%d queries: %d pass, %d fail, and these differ by design: %s. %d statements fail, and %d need CASCADE."
        .formatted(
            queries(),
            passed,
            failedQueries.size(),
            byDesign,
            failedStatements.size(),
            cascadedDrops);
  }

  private void execute(Statement statement, LogicRecord record, String place) {
    try {
      statement.execute(record.sql());
      if (record.mustFail()) {
        failedStatements.add(place + " did not fail");
      }
    } catch (SQLException e) {
      if (record.sql().startsWith("DROP VIEW") && dropsWithDependents(statement, record)) {
        cascadedDrops++;
      } else if (!record.mustFail()) {
        failedStatements.add(place + " gave " + e.getMessage());
      }
    }
  }

  /**
   * SQLite drops a view that another one reads. Phoenix needs CASCADE, which drops that one too.
   */
  private static boolean dropsWithDependents(Statement statement, LogicRecord record) {
    try {
      statement.execute(record.sql().replace("DROP VIEW", "DROP VIEW IF EXISTS") + " CASCADE");
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private void query(Statement statement, LogicRecord record, String place) {
    List<String> actual = answer(statement, record, record.sql());
    if (actual.equals(record.expected())) {
      passed++;
      return;
    }
    explanation(statement, record)
        .ifPresentOrElse(
            rule -> byDesign.merge(rule, 1, Integer::sum),
            () -> failedQueries.add(place + " gave " + actual + " for " + record.expected()));
  }

  /** The rule of SQLite's under which the answer is the expected one. */
  private static Optional<String> explanation(Statement statement, LogicRecord record) {
    Predicate<List<SqliteRule>> explain = rules ->
        answer(statement, record, SqliteRule.spell(rules, record.sql())).equals(record.expected());
    List<SqliteRule> possible = Arrays.stream(SqliteRule.values())
        .filter(rule -> rule.canApplyTo(record))
        .toList();
    for (SqliteRule rule : possible) {
      if (explain.test(List.of(rule))) {
        return Optional.of(rule.name());
      }
    }
    return explain.test(possible) ? Optional.of("SEVERAL") : Optional.empty();
  }

  private static List<String> answer(Statement statement, LogicRecord record, String sql) {
    try (ResultSet result = statement.executeQuery(sql)) {
      return record.render(result);
    } catch (SQLException e) {
      return List.of("ERROR " + e.getSQLState() + " " + e.getMessage());
    }
  }
}
