package io.bennu.conformance.cluster;

import io.bennu.api.key.Key;
import io.bennu.cluster.base.Regions;
import org.junit.jupiter.api.AfterEach;

/** The simulation keeps the contract that HBase is held to. */
class SimulatedRegionsTest extends RegionsContract {
  private final SimulatedCluster cluster =
      new SimulatedCluster(2, System::currentTimeMillis, ProbeNode::new);
  private final Regions client = cluster.client();

  @AfterEach
  void close() {
    cluster.close();
  }

  @Override
  protected Regions regions() {
    return client;
  }

  @Override
  protected void split(String row) {
    cluster.split(table, ProbeNode.key(row));
  }

  @Override
  protected void move() {
    cluster.move(table, Key.MIN, 1 - cluster.region(table, Key.MIN).server());
  }

  @Override
  protected void flush() {
    cluster.regions(table).forEach(SimulatedRegion::flush);
  }
}
