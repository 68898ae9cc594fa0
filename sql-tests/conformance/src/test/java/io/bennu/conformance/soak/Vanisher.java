package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Starts clients that die at a random byte: as they connect, scan, sort, transfer or commit. Its
 * own connection then checks that the last commit is whole.
 */
final class Vanisher implements Client {
  private static final int ROWS = 300;

  private final int owner;
  private final List<String> urls;
  /** Commits without an answer. Each may be applied, even after a later one. */
  private final Set<Long> inDoubt = new HashSet<>();

  private long acknowledged;
  private long sent;

  Vanisher(int owner, List<String> urls) {
    this.owner = owner;
    this.urls = urls;
  }

  static void create(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE farewell (owner INTEGER NOT NULL, part INTEGER NOT NULL, n BIGINT,"
            + " filler VARCHAR, CONSTRAINT pk PRIMARY KEY (owner, part)) HISTORY='10 seconds'");
  }

  @Override
  public void step(Connection connection, Random random) throws Exception {
    long bytes = (long) Math.pow(2, 4 + random.nextDouble() * 16);
    try (BrokenLine line = new BrokenLine(urls.get(random.nextInt(urls.size())), bytes);
        Connection doomed = DriverManager.getConnection(line.url())) {
      while (true) {
        work(doomed, random);
      }
    } catch (SQLException e) {
      if (!e.getSQLState().startsWith("08")) {
        throw e;
      }
    }
    List<String> found = Sql.rows(
        connection, "SELECT n, COUNT(*) FROM farewell WHERE owner = " + owner + " GROUP BY n");
    if (acknowledged > 0 || !found.isEmpty()) {
      assertThat(found).singleElement().asString().endsWith(" | " + ROWS);
      long stored = Long.parseLong(found.get(0).split(" ", -1)[0]);
      if (stored != acknowledged) {
        assertThat(stored).as("stored after commit %d", acknowledged).isIn(inDoubt);
      }
    }
  }

  /** Leaves its scans open. */
  private void work(Connection doomed, Random random) throws SQLException {
    switch (random.nextInt(12)) {
      case 0 -> {
        ResultSet sorted =
            doomed.createStatement().executeQuery("SELECT * FROM catalogue ORDER BY title");
        assertThat(sorted.next()).isTrue();
      }
      case 1, 2, 3 ->
        Catalogue.read(
            doomed.createStatement().executeQuery(Catalogue.SCAN), 0, random.nextInt(5_000));
      case 4, 5, 6 -> commit(doomed);
      default -> Bank.transfer(doomed, random);
    }
  }

  private void commit(Connection doomed) throws SQLException {
    doomed.setAutoCommit(false);
    PreparedStatement put = doomed.prepareStatement("UPSERT INTO farewell VALUES (?, ?, ?, ?)");
    sent++;
    for (int part = 0; part < ROWS; part++) {
      Sql.bind(put, owner, part, sent, (sent + "/" + part).repeat(30)).addBatch();
    }
    put.executeBatch();
    inDoubt.add(sent);
    doomed.commit();
    inDoubt.remove(sent);
    acknowledged = sent;
  }
}
