package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the scripts in {@code src/test/sql}. A statement ends at a line that ends in a semicolon,
 * and the lines after it say what it must do:
 *
 * <pre>
 * = a | 1 | NULL   returns this row; a query returns exactly the rows listed, in order
 * * 2              has this update count
 * ! 42S02          fails with this SQLState
 * + text           has this text in its EXPLAIN
 * - text           does not
 * </pre>
 *
 * Between statements, {@code @ mark NAME} lets <code>${NAME}</code> stand for the time, {@code @
 * connect PROPERTY...} changes the connection, and {@code #} starts a comment.
 */
@MethodSource("io.bennu.conformance.ServerProcess#thinInAnotherZone")
class SqlScriptsTest extends OnEveryUrl {
  private static final Pattern MARK = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern EXPECTATION = Pattern.compile("[=*!+-] .*");

  private final Map<String, Long> marks = new HashMap<>();

  static List<Path> scripts() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/sql"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scripts")
  void script(Path script) throws Exception {
    List<String> lines = Files.readAllLines(script);
    SoftAssertions softly = new SoftAssertions();
    StringBuilder sql = new StringBuilder();
    int next = 0;
    while (next < lines.size()) {
      String line = MARK.matcher(lines.get(next++))
          .replaceAll(mark -> marks.get(mark.group(1)).toString());
      if (line.startsWith("@ ")) {
        obey(line.split(" +", -1));
      } else if (line.endsWith(";") && !line.startsWith("#")) {
        String place = script.getFileName() + ":" + next;
        List<String> expected = new ArrayList<>();
        while (next < lines.size() && EXPECTATION.matcher(lines.get(next)).matches()) {
          expected.add(lines.get(next++));
        }
        if (line.startsWith("CREATE FUNCTION") && expected.isEmpty()) {
          softly.assertAll();
          requireJavaFunctions();
        }
        check(sql.append(line, 0, line.length() - 1).toString(), expected, place, softly);
        sql.setLength(0);
      } else if (!line.isBlank() && !line.startsWith("#")) {
        sql.append(line).append('\n');
      }
    }
    assertThat(sql).as("text after the last statement").isEmpty();
    softly.assertAll();
  }

  private void obey(String[] words) throws Exception {
    switch (words[1]) {
      case "mark" -> marks.put(words[2], Sql.markTime());
      case "connect" -> connection = connect(Arrays.copyOfRange(words, 2, words.length));
      default -> throw new IllegalArgumentException("Unknown directive " + words[1]);
    }
  }

  private void check(String sql, List<String> expected, String place, SoftAssertions softly)
      throws SQLException {
    List<String> outcome = new ArrayList<>();
    for (String line : expected) {
      if (line.startsWith("+") || line.startsWith("-")) {
        String plan = String.join("\n", query("EXPLAIN " + sql));
        softly
            .assertThat(plan.contains(line.substring(2)))
            .as("%s: %s in%n%s", place, line, plan)
            .isEqualTo(line.startsWith("+"));
      } else {
        outcome.add(line);
      }
    }
    List<String> actual = new ArrayList<>();
    String message = "";
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        Sql.rows(statement.getResultSet()).forEach(row -> actual.add("= " + row));
      } else if (outcome.stream().anyMatch(line -> line.startsWith("*"))) {
        actual.add("* " + statement.getUpdateCount());
      }
    } catch (SQLException e) {
      actual.add("! " + e.getSQLState());
      message = e.getMessage();
    }
    softly.assertThat(actual).as("%s: %s %s", place, sql, message).isEqualTo(outcome);
  }
}
