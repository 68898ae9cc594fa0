package io.bennu.cli;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.jdbc.ServedConnection;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Shows a range scan, column families and a read of the past.")
final class DemoCommand implements Callable<Integer> {
  static final List<String> SITES = List.of("Cairo", "Lima", "Oslo", "Perth");
  static final int SENSORS_PER_SITE = 25;
  static final int HOURS = 2_000;
  static final LocalDateTime START = LocalDateTime.of(2025, 1, 1, 0, 0);
  private static final List<Integer> MEAN_CELSIUS = List.of(15, 23, -2, 25);
  private static final String ONE_SENSOR = "site = 'Oslo' AND sensor = 7";

  private final Streams streams;

  @Option(
      names = "--http-port",
      paramLabel = "N",
      converter = ServerCommand.Port.class,
      description =
          "Then serves the web console for the same data, until Ctrl-C. With 0, a free port is chosen.")
  @Nullable
  Integer httpPort;

  @Mixin
  Help help = new Help();

  DemoCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    Path folder = Files.createTempDirectory("bennu-demo-");
    String url = "jdbc:bennu:file:" + folder;
    try {
      try (Connection connection = Connections.open(url)) {
        createReadings(connection);
        showRangeScan(connection);
        showFamilies(connection);
        showPast(connection, url);
      }
      if (httpPort != null) {
        serveConsole(folder, httpPort);
      }
    } finally {
      PathUtils.deleteDirectory(folder);
    }
    say("\nNext, try your own data: bennu sql --help, bennu load --help.");
    return ExitCode.OK;
  }

  private void createReadings(Connection connection) throws IOException, SQLException {
    say("A table is sorted by its key, and its columns are grouped in families:");
    show(connection, """
        CREATE TABLE readings (
          site VARCHAR NOT NULL, sensor INTEGER NOT NULL, taken TIMESTAMP NOT NULL,
          air.celsius DECIMAL(4,1), air.humidity INTEGER,
          device.battery INTEGER, device.firmware VARCHAR,
          CONSTRAINT pk PRIMARY KEY (site, sensor, taken))""");
    SplittableRandom random = new SplittableRandom(1);
    try (PreparedStatement upsert =
        connection.prepareStatement("UPSERT INTO readings VALUES (?, ?, ?, ?, ?, ?, ?)")) {
      for (int site = 0; site < SITES.size(); site++) {
        for (int sensor = 1; sensor <= SENSORS_PER_SITE; sensor++) {
          for (int hour = 0; hour < HOURS; hour++) {
            upsert.setString(1, SITES.get(site));
            upsert.setInt(2, sensor);
            upsert.setObject(3, START.plusHours(hour));
            upsert.setDouble(4, MEAN_CELSIUS.get(site) + random.nextDouble(-3, 3));
            upsert.setInt(5, random.nextInt(30, 90));
            upsert.setInt(6, 100 - hour * 100 / HOURS);
            upsert.setString(7, "2." + sensor % 3);
            upsert.addBatch();
          }
        }
        upsert.executeBatch();
      }
    }
    long rows = (long) SITES.size() * SENSORS_PER_SITE * HOURS;
    say("\nIt now holds " + Text.count(rows, "generated row") + ", in a temporary folder.");
  }

  private void showRangeScan(Connection connection) throws IOException, SQLException {
    heading("1. A range scan", "Conditions on the key become one range; no other row is read.");
    showWithPlan(connection, """
        SELECT taken, celsius, battery FROM readings
        WHERE %s
          AND taken BETWEEN TIMESTAMP '2025-02-01 06:00:00' AND TIMESTAMP '2025-02-01 09:00:00'""".formatted(ONE_SENSOR));
  }

  private void showFamilies(Connection connection) throws IOException, SQLException {
    heading("2. Column families", "Families are stored apart. This reads AIR and skips DEVICE.");
    showWithPlan(connection, """
        SELECT site, MIN(celsius) AS coldest, MAX(celsius) AS warmest, COUNT(*) AS readings
        FROM readings GROUP BY site ORDER BY site""");
  }

  private void showPast(Connection connection, String url)
      throws IOException, SQLException, InterruptedException {
    heading("3. Reading the past", "A mistaken update overwrites a sensor's readings:");
    // CurrentSCN=n reads what was written before millisecond n.
    Thread.sleep(5);
    long before = System.currentTimeMillis();
    Thread.sleep(5);
    show(connection, "UPDATE readings SET celsius = 0 WHERE " + ONE_SENSOR);
    String query = "SELECT MIN(celsius) AS coldest, MAX(celsius) AS warmest FROM readings\nWHERE "
        + ONE_SENSOR;
    show(connection, query);
    say("\nA connection with CurrentSCN=" + before + " sees the table as it was then:");
    try (Connection past = Connections.open(url + ";CurrentSCN=" + before)) {
      show(past, query);
    }
  }

  private void serveConsole(Path folder, int port) throws IOException, InterruptedException {
    try (Database database = Engine.open(folder);
        ConsoleServer console = ConsoleServer.start(database, Endpoint.loopback(port));
        StopSignals stop = new StopSignals()) {
      say("\nThe console is ready at " + console.url() + "\nCtrl-C ends it, and deletes the data.");
      Login anyone = new Login("", "", "", "127.0.0.1");
      try (Connection connection = new ServedConnection(
              database, anyone, Map.of(), ZoneId.systemDefault())
          .jdbc(opened -> opened)) {
        for (DemoTraffic traffic = new DemoTraffic(connection); !stop.came(); ) {
          traffic.tick();
          Thread.sleep(DemoTraffic.TICK.toMillis());
        }
      } catch (SQLException e) {
        say("The demo's own reads and writes have stopped: " + e.getMessage());
      }
      stop.await();
    }
  }

  private void heading(String title, String point) throws IOException {
    say("\n" + title + "\n" + "=".repeat(title.length()) + "\n" + point);
  }

  private void showWithPlan(Connection connection, String sql) throws IOException, SQLException {
    show(connection, sql);
    say("\nEXPLAIN shows its plan:");
    try (Statement statement = connection.createStatement();
        ResultSet plan = statement.executeQuery("EXPLAIN " + sql)) {
      while (plan.next()) {
        say(plan.getString(1).indent(2).stripTrailing());
      }
    }
  }

  private void show(Connection connection, String sql) throws IOException, SQLException {
    say("\n> " + sql.replace("\n", "\n  "));
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        Format.TABLE.print(statement.getResultSet(), streams.out());
      }
    }
  }

  private void say(String text) throws IOException {
    streams.out().write(text + "\n");
    streams.out().flush();
  }
}
