package io.bennu.conformance.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.cli.Text;
import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Runs a script, and writes each statement's outcome below it: {@code = row}, {@code * count} or
 * {@code ! SQLState}. It skips such lines, so its own output can be run again. {@code @ connect
 * PROPERTIES} changes the connection.
 */
class Transcript implements AutoCloseable {
  /** A longer result is given as its count and a digest. */
  private static final int MAX_SHOWN_ROWS = 30;

  private static final int MAX_SHOWN_CHARACTERS = 4_000;

  private String url;
  private Connection connection;

  Transcript(String url) throws SQLException {
    connectTo(url);
  }

  static List<String> of(String url, List<String> script) throws Exception {
    try (Transcript transcript = new Transcript(url)) {
      return transcript.play(script);
    }
  }

  final void connectTo(String nextUrl) throws SQLException {
    url = nextUrl;
    connection = connect("");
  }

  /** As the fixture's admin, unless the properties say otherwise. */
  final Connection connect(String properties) throws SQLException {
    return DriverManager.getConnection(url + ";user=root;password=of root;" + properties);
  }

  final Connection connection() {
    return connection;
  }

  final List<String> play(List<String> script) throws Exception {
    List<String> lines = new ArrayList<>();
    StringBuilder sql = new StringBuilder();
    for (String line : script) {
      if (line.matches("(?s)[=*!] .*")) {
        continue;
      }
      lines.add(line);
      if (line.startsWith("@ ")) {
        String[] words = (line + " ").split(" ", 3);
        obey(words[1], words[2].strip());
      } else if (!line.startsWith("#")) {
        sql.append(line).append('\n');
        if (line.endsWith(";")) {
          lines.addAll(run(sql.substring(0, sql.length() - 2)));
          sql.setLength(0);
        }
      }
    }
    return lines;
  }

  void obey(String directive, String argument) throws Exception {
    if (!directive.equals("connect")) {
      throw new IllegalArgumentException("Unknown directive " + directive);
    }
    connection.close();
    connection = connect(argument);
  }

  List<String> run(String sql) throws SQLException {
    try {
      return outcome(sql);
    } catch (SQLException e) {
      return List.of("! " + e.getSQLState());
    }
  }

  final List<String> outcome(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return List.of("* " + statement.getUpdateCount());
      }
      List<String> rows = Sql.rows(statement.getResultSet());
      String all = String.join("\n", rows);
      return rows.size() > MAX_SHOWN_ROWS || all.length() > MAX_SHOWN_CHARACTERS
          ? List.of(
              "= " + rows.size() + " rows, digest " + UUID.nameUUIDFromBytes(all.getBytes(UTF_8)))
          : rows.stream().map(row -> "= " + Text.visible(row)).toList();
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
