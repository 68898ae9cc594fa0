package io.bennu.conformance.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.turmoil.Books;
import io.bennu.conformance.turmoil.Books.Receipt;
import io.bennu.conformance.turmoil.Clients;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A teller in a process of its own, which says what it does until it is killed. */
final class Victim {
  private static final String COMMITTING = "committing ";
  private static final String COMMITTED = "committed ";
  private static final String REFUSED = "refused";
  private static final int COMMITS_FIRST = 5;

  private Victim() {}

  public static void main(String[] arguments) throws SQLException {
    int teller = Integer.parseInt(arguments[1]);
    Random random = new Random(teller);
    Connection connection = DriverManager.getConnection(arguments[0] + ";loginTimeout=120");
    connection.setAutoCommit(false);
    for (int number = 0; ; number++) {
      try {
        Books.transfer(connection, new Receipt(teller, number), 2, random);
        System.out.println(COMMITTING + number);
        connection.commit();
        System.out.println(COMMITTED + number);
      } catch (SQLException e) {
        if (!"40001".equals(e.getSQLState())) {
          throw e;
        }
        System.out.println(REFUSED);
        connection.rollback();
      }
    }
  }

  /**
   * Starts one, and kills it at a random point of the time that its commits take. Returns the
   * commit that it was in, or null if that had just ended.
   */
  static @Nullable Receipt kill(String url, int teller, Clients clients, Random random)
      throws IOException, InterruptedException {
    Process process = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Victim.class.getName(),
            url,
            Integer.toString(teller))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
    Receipt open = null;
    int committed = 0;
    long started = 0;
    long quickest = Long.MAX_VALUE;
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.startsWith(COMMITTING)) {
          open = new Receipt(teller, Integer.parseInt(line.substring(COMMITTING.length())));
          started = System.nanoTime();
          if (committed >= COMMITS_FIRST) {
            LockSupport.parkNanos(random.nextLong(1 + quickest));
            // Process.destroyForcibly would close the stream, with lines still to be read.
            process.toHandle().destroyForcibly();
          }
        } else if (line.startsWith(COMMITTED)) {
          quickest = Math.min(quickest, System.nanoTime() - started);
          clients.acknowledge(open);
          committed++;
          open = null;
        } else if (line.equals(REFUSED)) {
          open = null;
        }
      }
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(committed).isGreaterThanOrEqualTo(COMMITS_FIRST);
    return open;
  }
}
