package io.bennu.conformance.history;

import io.bennu.api.Database;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.Service;
import io.bennu.conformance.cluster.SimulatedClient;
import io.bennu.conformance.cluster.SimulatedCluster;
import io.bennu.conformance.cluster.SimulatedRegion;
import io.bennu.engine.compaction.Depth;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** A simulated cluster, whose regions split, move, and compact some or all of their files. */
final class Simulation implements Subject {
  private final AtomicLong now = new AtomicLong();
  final SimulatedCluster cluster = new SimulatedCluster(2, now::get);
  private final Random random;

  /** The one that was opened last, and its connection. */
  Front front;

  SimulatedClient client;

  /** With an odd seed, some requests are lost or come again. */
  Simulation(long seed) {
    random = new Random(seed);
    cluster.disturbRequests(seed, seed % 2 * 0.05);
  }

  @Override
  public void setTime(long millis) {
    now.set(millis);
  }

  @Override
  public Database open() {
    client = cluster.client();
    client.beforeEachCall(request -> {
      if (request[1] == Service.UPKEEP.letter()) {
        report();
      }
    });
    front = new Front(cluster.trusted(client));
    return front.engine();
  }

  /** Spares the seconds until the servers next do so. */
  void report() {
    for (int server = 0; server < cluster.serverCount(); server++) {
      cluster.node(server).upkeep().report();
    }
  }

  void bringReadsUpToDate() {
    front.tick();
    front.reportedMarks();
    report();
  }

  @Override
  public void compactAll(Depth depth) {
    if (depth == Depth.MAJOR) {
      List.copyOf(front.catalog().all()).stream()
          .filter(table -> !table.isPurged())
          .forEach(table -> front.compact(table, () -> false));
      return;
    }
    bringReadsUpToDate();
    for (SimulatedRegion region : cluster.regions()) {
      region.flush();
      if (depth == Depth.MERGE || random.nextBoolean()) {
        region.compactNewest(1 + random.nextInt(3));
      }
      List<io.bennu.api.key.Key> keys = region.keys();
      if (Layout.idOf(region.table()) == Layout.NO_TABLE || keys.isEmpty()) {
        continue;
      }
      var key = Run.pick(random, keys);
      switch (random.nextInt(6)) {
        case 0 -> cluster.split(region.table(), key);
        case 1 -> cluster.move(region.table(), key, random.nextInt(cluster.serverCount()));
        default -> {}
      }
    }
  }

  @Override
  public void sweep() {
    bringReadsUpToDate();
    cluster.node(cluster.oracleServer()).upkeep().sweep(true);
  }

  /** A new oracle starts beyond every number that the last one may have given. */
  @Override
  public long restart(Connection open, Closer database) throws SQLException {
    database.close();
    for (int server = 0; server < cluster.serverCount(); server++) {
      cluster.kill(server);
    }
    try (Database next = open()) {
      // The dead servers' leases run out.
      cluster.passSeconds(32, () -> {
        front.catchUp();
        report();
      });
      return Math.max(now.get(), front.millis() + 1);
    }
  }

  @Override
  public void close() {
    cluster.close();
  }
}
