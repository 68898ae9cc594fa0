package io.bennu.conformance.hbase;

import io.bennu.cluster.base.Regions;
import io.bennu.conformance.TestDatabase;
import io.bennu.hbase.client.HBaseProvider;
import java.util.Objects;
import java.util.UUID;

/** A new namespace in a running HBase, by default the one at {@code -Dbennu.hbase.url}. */
public final class HBaseDatabase implements TestDatabase.Cluster {
  private static final String PREFIX = "jdbc:bennu:";

  private final String namespace = "test_" + UUID.randomUUID().toString().substring(0, 8);
  private final String address;

  public HBaseDatabase() {
    this(Objects.requireNonNull(
        System.getProperty("bennu.hbase.url"),
        "Give -Dbennu.hbase.url the URL that sql-tests/local-hbase start prints."));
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
