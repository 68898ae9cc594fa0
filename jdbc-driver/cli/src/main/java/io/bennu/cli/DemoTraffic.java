package io.bennu.cli;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.SplittableRandom;

/** Light work on the demo's data, so that the console has heat and history to show. */
final class DemoTraffic {
  static final Duration TICK = Duration.ofMillis(100);

  private static final int SENSORS = DemoCommand.SITES.size() * DemoCommand.SENSORS_PER_SITE;
  private static final int POPULAR_SENSOR = 2 * DemoCommand.SENSORS_PER_SITE + 6;
  private static final int TICKS_PER_SWEEP = 1_500;
  private static final int TICKS_PER_WAVE = 1_100;
  private static final int TICKS_PER_CORRECTION = 70;

  private final SplittableRandom random = new SplittableRandom(1);
  private final PreparedStatement get;
  private final PreparedStatement log;
  private final PreparedStatement correct;
  private final PreparedStatement drain;
  private long ticks;

  /** Closing the connection ends it. */
  DemoTraffic(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("""
          CREATE TABLE events (
            happened TIMESTAMP NOT NULL, sensor INTEGER NOT NULL, kind VARCHAR,
            PRIMARY KEY (happened, sensor)) TTL=3600""");
    }
    String ofKey = " WHERE site = ? AND sensor = ? AND taken = ?";
    get = connection.prepareStatement("SELECT celsius FROM readings" + ofKey);
    log = connection.prepareStatement("UPSERT INTO events VALUES (NOW(), ?, 'ping')");
    correct = connection.prepareStatement("UPDATE readings SET celsius = 12 + 6 * RAND()" + ofKey);
    drain = connection.prepareStatement(
        "UPDATE readings SET battery = GREATEST(battery - 1, 0)" + ofKey);
  }

  /** Some reads go anywhere, some sweep over the sensors, and most go to a few popular ones. */
  void tick() throws SQLException {
    double wave = Math.sin(2 * Math.PI * ticks / TICKS_PER_WAVE);
    read(60, 0, SENSORS);
    read(25, (int) (ticks * SENSORS / TICKS_PER_SWEEP % SENSORS), 4);
    read((int) (170 + 60 * wave), POPULAR_SENSOR, 6);
    log.setInt(1, 1 + random.nextInt(DemoCommand.SENSORS_PER_SITE));
    log.execute();
    if (ticks++ % TICKS_PER_CORRECTION == 0) {
      run(random.nextInt(3) == 0 ? drain : correct, 0, 0);
    }
  }

  private void read(int count, int firstSensor, int sensors) throws SQLException {
    for (int i = 0; i < count; i++) {
      run(
          get,
          (firstSensor + random.nextInt(sensors)) % SENSORS,
          random.nextInt(DemoCommand.HOURS));
    }
  }

  /** Sensors count from 0 over all sites. */
  private static void run(PreparedStatement statement, int sensor, int hour) throws SQLException {
    statement.setString(1, DemoCommand.SITES.get(sensor / DemoCommand.SENSORS_PER_SITE));
    statement.setInt(2, 1 + sensor % DemoCommand.SENSORS_PER_SITE);
    statement.setObject(3, DemoCommand.START.plusHours(hour));
    if (statement.execute()) {
      statement.getResultSet().close();
    }
  }
}
