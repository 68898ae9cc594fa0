package io.bennu.conformance.cluster;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Host;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.node.Node;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.OracleTiming;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Signer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;

/**
 * HBase as Bennu sees it, in memory. A request runs on the thread that sends it. Any thread may
 * call the controls, also while requests run.
 */
public final class SimulatedCluster implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

  private record Server(SimulatedClient client, Node node) {
    void stop() {
      client.cutOff();
      node.close();
    }
  }

  /** Its clients are on another machine. */
  private record SimulatedHost(String secret, String caller) implements Host {}

  private final Host host = new SimulatedHost(UUID.randomUUID().toString(), "elsewhere");
  private final AtomicLong skippedNanos = new AtomicLong();
  private final OracleTiming timing =
      new OracleTiming(() -> System.nanoTime() + skippedNanos.get(), Duration.ofMillis(20));
  private final LongSupplier wallMillis;
  private final Node.Factory nodes;
  private final SimulatedForeignTables foreign = new SimulatedForeignTables();
  private final List<Server> servers = new CopyOnWriteArrayList<>();
  private final Map<String, SimulatedTable> tables = new ConcurrentSkipListMap<>();
  private volatile SimulatedNetwork network = new SimulatedNetwork(0, 0);
  private volatile Runnable writeHook = () -> {};
  private int nextServer;

  public SimulatedCluster(int serverCount) {
    this(serverCount, System::currentTimeMillis);
  }

  /** @param wallMillis every server's clock */
  public SimulatedCluster(int serverCount, LongSupplier wallMillis) {
    this(serverCount, wallMillis, Node::new);
  }

  SimulatedCluster(int serverCount, LongSupplier wallMillis, Node.Factory nodes) {
    this.nodes = nodes;
    this.wallMillis = wallMillis;
    for (int i = 0; i < serverCount; i++) {
      servers.add(startServer());
    }
  }

  private Server startServer() {
    SimulatedClient client = client();
    return new Server(client, nodes.open(client, wallMillis, host, timing));
  }

  public Host host() {
    return host;
  }

  /** What a region server can read, and its clients cannot. */
  public String secret() {
    return host.secret();
  }

  /** Sends requests with a region server's own tickets. */
  public Calls trusted(Regions client) {
    return new Calls(client, new Signer(host::secret, wallMillis));
  }

  /** The connection of one more process. */
  public SimulatedClient client() {
    return new SimulatedClient(this);
  }

  public SimulatedForeignTables foreign() {
    return foreign;
  }

  public int serverCount() {
    return servers.size();
  }

  public Node node(int server) {
    return servers.get(server).node;
  }

  public List<String> tables() {
    return List.copyOf(tables.keySet());
  }

  public List<SimulatedRegion> regions(String table) {
    return List.copyOf(table(table).regions().values());
  }

  public SimulatedRegion region(String table, Key row) {
    return table(table).regions().floorEntry(row).getValue();
  }

  /** Every table's, the oracle's included. */
  public List<SimulatedRegion> regions() {
    return tables.values().stream()
        .flatMap(table -> table.regions().values().stream())
        .toList();
  }

  /** The one that has the oracle's region. */
  public int oracleServer() {
    return region(Oracle.TABLE, Key.MIN).server();
  }

  /** Has a region start at the row, on the next server. */
  public void split(String table, Key row) {
    SimulatedRegion parent;
    synchronized (this) {
      parent = region(table, row);
      if (parent.range().start().equals(row)) {
        return;
      }
      parent.close();
      open(table(table), new KeyRange(row, parent.range().end()), after(parent.server()));
      open(table(table), new KeyRange(parent.range().start(), row), parent.server());
    }
    parent.node().closed(parent);
  }

  /** Closes the region that holds the row, and opens it on a server, which may be the same. */
  public void move(String table, Key row, int server) {
    SimulatedRegion old;
    synchronized (this) {
      old = region(table, row);
      old.close();
      open(table(table), old.range(), server);
    }
    old.node().closed(old);
  }

  /**
   * Gives a region to the next server behind its server's back. The old opening, which this
   * returns, still reads and its node still answers for it, but it cannot write.
   */
  public synchronized SimulatedRegion usurp(String table, Key row) {
    SimulatedRegion old = region(table, row);
    old.fence();
    open(table(table), old.range(), after(old.server()));
    return old;
  }

  /** Ends a server without notice. Its regions reopen on the next, and a new one starts. */
  public void kill(int server) {
    Server dead;
    synchronized (this) {
      dead = servers.get(server);
      dead.client.cutOff();
      List<SimulatedRegion> lost =
          regions().stream().filter(region -> region.server() == server).toList();
      lost.forEach(SimulatedRegion::close);
      servers.set(server, startServer());
      lost.forEach(region -> open(table(region.table()), region.range(), after(server)));
    }
    dead.stop();
  }

  /** Splits, moves, flushes or compacts some region. */
  public void stir(Random random) {
    try {
      stirSome(random);
    } catch (RegionGone e) {
      // Another thread has moved it.
    } catch (BennuException e) {
      if (e.error() != SqlError.STALE_SCHEMA) {
        throw e;
      }
    }
  }

  private void stirSome(Random random) {
    List<SimulatedRegion> regions = regions();
    if (regions.isEmpty()) {
      return;
    }
    SimulatedRegion region = regions.get(random.nextInt(regions.size()));
    switch (random.nextInt(5)) {
      case 0 -> {
        List<Key> keys = region.keys();
        if (!keys.isEmpty() && !region.table().equals(Oracle.TABLE)) {
          split(region.table(), keys.get(random.nextInt(keys.size())));
        }
      }
      case 1 -> move(region.table(), region.range().start(), random.nextInt(serverCount()));
      case 2 -> region.flush();
      case 3 -> region.compactNewest(2);
      default -> region.compact();
    }
  }

  /**
   * Has the oracle believe that so many seconds pass, without moving the clock. A silent front
   * loses its lease after 10, or 30 after a failover.
   *
   * @param eachSecond must send the oracle a request from each front that is to keep its lease
   */
  public void passSeconds(int seconds, Runnable eachSecond) {
    for (int i = 0; i < seconds; i++) {
      skippedNanos.addAndGet(Duration.ofSeconds(1).toNanos());
      eachSecond.run();
    }
  }

  /** From now on this share of requests is lost, loses its reply, or comes again later. */
  public void disturbRequests(long seed, double share) {
    network = new SimulatedNetwork(seed, share);
  }

  /** Runs before each row of a put or a delete, and after the last. It may throw, or kill. */
  public void duringWrites(Runnable hook) {
    writeHook = hook;
  }

  Runnable writeHook() {
    return writeHook;
  }

  SimulatedNetwork network() {
    return network;
  }

  SimulatedTable table(String name) {
    SimulatedTable table = tables.get(name);
    if (table == null) {
      throw SqlError.STALE_SCHEMA.with("The cluster has no table " + name + ".");
    }
    return table;
  }

  synchronized void create(String name, List<String> families, List<Key> splits) {
    if (!NAME.matcher(name).matches()
        || families.isEmpty()
        || !families.stream().allMatch(NAME.asMatchPredicate())) {
      throw new IllegalArgumentException("HBase refuses " + name + " with " + families);
    }
    SimulatedTable table = tables.getOrDefault(name, new SimulatedTable(name));
    table.families().addAll(families);
    if (table.regions().isEmpty()) {
      TreeSet<Key> bounds = new TreeSet<>(splits);
      bounds.addAll(List.of(Key.MIN, Key.MAX));
      for (Key start : bounds.headSet(Key.MAX)) {
        nextServer = after(nextServer);
        open(table, new KeyRange(start, bounds.higher(start)), nextServer);
      }
      tables.put(name, table);
    }
  }

  void drop(String name) {
    List<SimulatedRegion> closed = new ArrayList<>();
    synchronized (this) {
      SimulatedTable table = tables.remove(name);
      if (table != null) {
        closed.addAll(table.regions().values());
        closed.forEach(SimulatedRegion::close);
      }
    }
    closed.forEach(region -> region.node().closed(region));
  }

  private int after(int server) {
    return (server + 1) % servers.size();
  }

  private void open(SimulatedTable table, KeyRange range, int server) {
    table.regions().put(range.start(), new SimulatedRegion(this, table, range, server));
  }

  @Override
  public void close() {
    servers.forEach(Server::stop);
    regions().forEach(SimulatedRegion::close);
  }
}
