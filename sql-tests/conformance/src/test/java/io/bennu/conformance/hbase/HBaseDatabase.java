package io.bennu.conformance.hbase;

import io.bennu.cluster.base.Regions;
import io.bennu.conformance.TestDatabase;
import io.bennu.hbase.client.HBaseProvider;
import java.io.IOException;
import java.util.UUID;

/**
 * A new namespace in a running HBase: by default the one at {@code -Dbennu.hbase.url}, or else one
 * that the tests start.
 */
public final class HBaseDatabase implements TestDatabase.Cluster {
  private static final String PREFIX = "jdbc:bennu:";

  private final String namespace = "test_" + UUID.randomUUID().toString().substring(0, 8);
  private final String address;

  public HBaseDatabase() throws IOException, InterruptedException {
    this(clusterUrl());
  }

  private static String clusterUrl() throws IOException, InterruptedException {
    String given = System.getProperty("bennu.hbase.url");
    return given != null ? given : ProbedCluster.shared().processes().url();
  }

  public HBaseDatabase(String clusterUrl) {
    address = clusterUrl.substring(PREFIX.length()) + "?namespace=" + namespace;
  }

  @Override
  public String url() {
    return PREFIX + address;
  }

  public String namespace() {
    return namespace;
  }

  /** Close the result. */
  public Regions regions() {
    return HBaseProvider.regions(address);
  }

  @Override
  public void restart() {
    HBaseProvider.disconnect(address);
  }

  @Override
  public void close() {
    restart();
    try (Regions regions = regions()) {
      regions.tables().parallelStream().forEach(regions::drop);
    }
  }
}
