package io.bennu.conformance.cluster;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.cluster.door.ClusterClient;
import io.bennu.conformance.TestDatabase;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A {@link SimulatedCluster} behind {@code jdbc:bennu:simulated:NAME}. Each front stands for one
 * client process: that URL is the first's, {@code NAME/2} the second's, and so on.
 */
public final class SimulatedDatabase implements TestDatabase.Cluster {
  private static final Map<String, SimulatedDatabase> BY_NAME = new ConcurrentHashMap<>();

  private final String name;
  private final SimulatedCluster cluster;
  private final Map<Integer, SimulatedClient> clients = new HashMap<>();
  private final Map<Integer, ClusterClient> doors = new HashMap<>();

  public SimulatedDatabase() {
    this(new SimulatedCluster(2));
  }

  /** Closing it closes the cluster. */
  public SimulatedDatabase(SimulatedCluster cluster) {
    this(UUID.randomUUID().toString(), cluster);
    BY_NAME.put(name, this);
  }

  private SimulatedDatabase(String name, SimulatedCluster cluster) {
    this.name = name;
    this.cluster = cluster;
  }

  /** Makes it if there is none. */
  public static SimulatedDatabase named(String name) {
    return BY_NAME.computeIfAbsent(
        name, unused -> new SimulatedDatabase(name, new SimulatedCluster(2)));
  }

  public SimulatedCluster cluster() {
    return cluster;
  }

  @Override
  public String url() {
    return "jdbc:bennu:" + SimulatedProvider.PREFIX + name;
  }

  public String url(int front) {
    return url() + "/" + front;
  }

  /** Opens it at first use, while the database has no users. The first is 1. */
  public Database front(int front) {
    return door(front).open(Login.owner(""), Duration.ZERO);
  }

  /** That process's way in. */
  public synchronized ClusterClient door(int front) {
    SimulatedClient client = client(front);
    return doors.computeIfAbsent(front, unused -> new ClusterClient(client::opened));
  }

  /** That front's connection. */
  public synchronized SimulatedClient client(int front) {
    return clients.computeIfAbsent(front, unused -> cluster.client());
  }

  @Override
  public void restart() {
    closeFronts();
    for (int server = 0; server < cluster.serverCount(); server++) {
      cluster.kill(server);
    }
  }

  private synchronized void closeFronts() {
    doors.values().forEach(ClusterClient::close);
    doors.clear();
    clients.clear();
  }

  @Override
  public void close() {
    BY_NAME.remove(name);
    closeFronts();
    cluster.close();
  }
}
