package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A log store in Loki's manner: lines are kept by stream, and only a stream's labels are indexed.
 */
public final class LogStore {
  // The hash key (day, label) finds one range, and the range key (value, stream) narrows it.
  private static final String INDEX = """
      CREATE TABLE log_index (
        day DATE NOT NULL, label VARCHAR NOT NULL, val VARCHAR NOT NULL, stream UUID NOT NULL,
        PRIMARY KEY (day, label, val, stream))""";

  // With the line's digest in the key, a repeated line is the same row and another line is not.
  private static final String LINES = """
      CREATE TABLE log_line (
        stream UUID NOT NULL, logged TIMESTAMP NOT NULL, digest UUID NOT NULL, line VARCHAR,
        PRIMARY KEY (stream, logged ROW_TIMESTAMP AT TIME ZONE 'UTC', digest))""";

  private static final String SEARCH = """
      SELECT logged, line FROM log_line
      WHERE stream IN (SELECT stream FROM log_index WHERE day = ? AND label = ? AND val = ?)
        AND logged >= ? AND logged < ?
      ORDER BY logged, line""";

  private final Connection connection;

  private LogStore(Connection connection) {
    this.connection = connection;
  }

  private static UUID digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }

  /** The line and its index entries are one commit, which is safe to repeat. */
  private void append(Map<String, String> labels, Instant time, String line) throws SQLException {
    UUID stream = digest(new TreeMap<>(labels).toString());
    LocalDateTime logged = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    try (PreparedStatement index =
            connection.prepareStatement("UPSERT INTO log_index VALUES (?, ?, ?, ?)");
        PreparedStatement lines =
            connection.prepareStatement("UPSERT INTO log_line VALUES (?, ?, ?, ?)")) {
      for (Map.Entry<String, String> label : labels.entrySet()) {
        bind(index, logged.toLocalDate(), label.getKey(), label.getValue(), stream)
            .execute();
      }
      bind(lines, stream, logged, digest(line), line).execute();
    }
    connection.commit();
  }

  /** Prints the lines of one hour, from the streams that have a label. */
  private void search(String label, String value, Instant time) throws SQLException {
    System.out.println(label + "=" + value + ":");
    LocalDateTime from =
        LocalDateTime.ofInstant(time, ZoneOffset.UTC).truncatedTo(ChronoUnit.HOURS);
    try (PreparedStatement search = connection.prepareStatement(SEARCH);
        ResultSet rows = bind(search, from.toLocalDate(), label, value, from, from.plusHours(1))
            .executeQuery()) {
      while (rows.next()) {
        System.out.println("  " + rows.getObject(1, LocalDateTime.class) + " " + rows.getString(2));
      }
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Object... values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  public static void main(String[] args) throws SQLException {
    String url = args.length > 0 ? args[0] : "jdbc:bennu:mem:logs";
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute(INDEX);
      sql.execute(LINES);
      connection.setAutoCommit(false);
      LogStore logs = new LogStore(connection);
      Map<String, String> api = Map.of("app", "api", "zone", "north");
      Map<String, String> db = Map.of("app", "db", "zone", "north");
      Instant time = Instant.parse("2026-03-01T09:15:07Z");

      logs.append(api, time, "GET /cart 200");
      logs.append(api, time, "GET /cart 200");
      logs.append(api, time, "GET /pay 500");
      logs.append(db, time.minusSeconds(1), "disk is slow");
      logs.append(api, time.plusSeconds(3600), "GET /pay 200");

      logs.search("app", "api", time);
      logs.search("zone", "north", time);
      sql.execute("DROP TABLE log_index");
      sql.execute("DROP TABLE log_line");
    }
  }
}
