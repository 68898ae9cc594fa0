package io.bennu.hbase.server;

import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.node.Node;
import io.bennu.cluster.oracle.OracleTiming;
import io.bennu.hbase.link.HBaseRegions;
import io.bennu.hbase.link.Retries;
import io.bennu.hbase.link.Shared;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;

/** What the regions of one region server share. */
final class Server {
  private static final Map<ServerName, Server> IN_THIS_PROCESS = new ConcurrentHashMap<>();

  private static final Node.Factory NODES = ServiceLoader.load(
          Node.Factory.class, Server.class.getClassLoader())
      .findFirst()
      .orElse(Node::new);

  private final Shared<ServerName, Connection> connection = new Shared<>(Duration.ofMinutes(1));

  /** None outlives its regions, as another database may then take the namespace. */
  private final Shared<String, Served> databases = new Shared<>(Duration.ZERO);

  private final LogForcing logForcing = new LogForcing();
  private final Crowding crowding;
  private final Pauses pauses;

  /** A database, with a connection on which HBase calls this server's own regions directly. */
  record Served(Node node, Regions regions) implements AutoCloseable {
    @Override
    public void close() {
      try (regions) {
        node.close();
      }
    }
  }

  private Server(Configuration settings) {
    int handlers = settings.getInt(
        HConstants.REGION_SERVER_HANDLER_COUNT, HConstants.DEFAULT_REGION_SERVER_HANDLER_COUNT);
    crowding = new Crowding(handlers, Runtime.getRuntime().maxMemory());
    pauses = new Pauses(
        System::nanoTime,
        settings.getInt(HConstants.ZK_SESSION_TIMEOUT, HConstants.DEFAULT_ZK_SESSION_TIMEOUT));
    pauses.watch();
  }

  static Server of(RegionCoprocessorEnvironment region) {
    return IN_THIS_PROCESS.computeIfAbsent(
        region.getServerName(), name -> new Server(region.getConfiguration()));
  }

  LogForcing logForcing() {
    return logForcing;
  }

  Pauses pauses() {
    return pauses;
  }

  Crowding crowding() {
    return crowding;
  }

  Shared<String, Served>.Hold database(RegionCoprocessorEnvironment region) {
    String namespace = region.getRegionInfo().getTable().getNamespaceAsString();
    return databases.hold(namespace, () -> {
      var held = connection.hold(region.getServerName(), () -> connect(region));
      Regions regions = new HBaseRegions(held.value(), true, namespace, "HBase", held::close);
      var host = new ServerHost(held.value().getConfiguration(), namespace);
      return new Served(
          NODES.open(regions, System::currentTimeMillis, host, OracleTiming.STANDARD), regions);
    });
  }

  private static Connection connect(RegionCoprocessorEnvironment region) {
    // A coprocessor's settings are a view, of which the copy constructor would copy nothing.
    Configuration settings = new Configuration(false);
    region.getConfiguration().forEach(each -> settings.set(each.getKey(), each.getValue()));
    Retries.tune(settings);
    try {
      return region.createConnection(settings);
    } catch (IOException e) {
      throw new RegionGone("The region server cannot connect to its cluster: " + e, e);
    }
  }
}
