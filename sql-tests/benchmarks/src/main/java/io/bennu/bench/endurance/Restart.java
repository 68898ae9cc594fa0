package io.bennu.bench.endurance;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** The child that opens the {@link Meters} after a crash, and reads them. */
final class Restart {
  private Restart() {}

  /**
   * Takes the folder, the rows, and the writes that were acknowledged. Reports the time to the
   * first answer, and then what a scan finds.
   */
  public static void main(String[] args) throws SQLException {
    Meters meters = new Meters(Long.parseLong(args[1]));
    long acknowledged = Long.parseLong(args[2]);
    long start = System.nanoTime();
    try (Connection connection = DriverManager.getConnection("jdbc:bennu:file:" + args[0]);
        PreparedStatement get = connection.prepareStatement(Meters.GET)) {
      meters.get(get, acknowledged - 1);
      long nanos = System.nanoTime() - start;
      Meters.Scanned scanned = meters.scan(connection, acknowledged);
      Child.report("restart", nanos, scanned.writes(), scanned.sumOfLastWrites());
    }
  }
}
