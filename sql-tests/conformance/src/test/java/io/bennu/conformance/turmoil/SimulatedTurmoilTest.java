package io.bennu.conformance.turmoil;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.admin.CheckRequest;
import io.bennu.conformance.cluster.SimulatedClient;
import io.bennu.conformance.cluster.SimulatedCluster;
import io.bennu.conformance.cluster.SimulatedDatabase;
import io.bennu.conformance.turmoil.Books.Receipt;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SimulatedTurmoilTest {
  private static final int FIRST_VICTIM = 3;

  @Test
  void booksBalanceWhileServersAndClientsDie() throws Exception {
    shake(1, 3);
  }

  @Test
  @Tag("long")
  void theyDoSoForManySeeds() throws Exception {
    for (int seed = 2; seed < 12; seed++) {
      shake(seed, 12);
    }
  }

  private static void shake(long seed, int rounds) throws Exception {
    Random random = new Random(seed);
    try (SimulatedDatabase database = new SimulatedDatabase()) {
      SimulatedCluster cluster = database.cluster();
      try (Connection connection = DriverManager.getConnection(database.url())) {
        Books.create(connection);
      }
      cluster.disturbRequests(seed, 0.02);
      try (Clients clients = new Clients(List.of(database.url(), database.url(2)), seed)) {
        for (int round = 0; round < rounds; round++) {
          for (int stirs = 0; stirs < 10; stirs++) {
            cluster.stir(random);
          }
          cluster.kill((cluster.oracleServer() + round % 2) % cluster.serverCount());
          dieInMidCommit(database, FIRST_VICTIM + round, clients, random);
          clients.awaitProgress();
        }
        assertThat(clients.finish()).hasSizeGreaterThan(rounds);
      }
      try (Store store = database.front(1).connect()) {
        assertThat(((CheckReport) store.administer(new CheckRequest())).problems())
            .isEmpty();
      }
    }
  }

  /** A process of its own is cut off for good, after a few of its commit's requests. */
  private static void dieInMidCommit(
      SimulatedDatabase database, int front, Clients clients, Random random) throws SQLException {
    SimulatedClient line = database.client(front);
    Connection connection = DriverManager.getConnection(database.url(front));
    connection.setAutoCommit(false);
    Receipt receipt = new Receipt(Clients.TELLERS + front, 0);
    Books.transfer(connection, receipt, 2, random);
    AtomicInteger left = new AtomicInteger(2 + random.nextInt(14));
    line.beforeEachCall(request -> {
      if (left.decrementAndGet() < 0) {
        line.cutOff();
      }
    });
    try {
      connection.commit();
      clients.acknowledge(receipt);
    } catch (SQLException e) {
      assertThat(e.getSQLState()).isIn("08006", "08007", "40001");
    }
    line.cutOff();
  }
}
