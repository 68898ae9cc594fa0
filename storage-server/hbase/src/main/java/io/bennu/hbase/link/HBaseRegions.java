package io.bennu.hbase.link;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.hbase.link.Envelope.Kind;
import io.bennu.hbase.link.Envelope.Reply;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The tables of one HBase namespace. */
public final class HBaseRegions implements Regions {
  private static final int PADDING = 16;

  /** A front must find the successor of an oracle that hangs before its lease there ends. */
  private static final int ORACLE_TIMEOUT_MILLIS = 10_000;

  /** A Get uses no pool, but a table that is given none makes one for itself. */
  private static final ExecutorService NO_THREADS = ForkJoinPool.commonPool();

  private final Connection connection;
  private final String namespace;
  private final String address;
  private final Retries retries;
  private final Runnable release;
  private final ForeignTables foreign;
  private final KnownTables known;
  private volatile boolean closed;

  /**
   * @param connection made with settings that have passed {@link Retries#tune}
   * @param inServer whether it is a region server's own
   * @param release gives the connection back
   */
  public HBaseRegions(
      Connection connection, boolean inServer, String namespace, String address, Runnable release) {
    this.release = release;
    this.connection = connection;
    this.namespace = namespace;
    this.address = address;
    known = new KnownTables(table -> TableName.valueOf(namespace, table));
    retries = new Retries(connection, address);
    foreign = new HBaseForeignTables(connection, retries, inServer);
  }

  @Override
  public ForeignTables foreign() {
    return foreign;
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public byte[] call(String table, byte[] row, byte[] request) {
    return send(table, row, get -> get.setAttribute(Envelope.REQUEST, request)).body();
  }

  @Override
  public byte[] callBelow(String table, Key bound, byte[] request) {
    Consumer<Get> contents = get ->
        get.setAttribute(Envelope.REQUEST, request).setAttribute(Envelope.BELOW, bound.bytes());
    Reply reply = send(table, nearlyBelow(bound), contents);
    while (reply.kind() == Kind.FURTHER) {
      reply = send(table, reply.body(), contents);
    }
    return reply.body();
  }

  /** A smaller row than the bound, and so near that a region seldom starts between them. */
  private static byte[] nearlyBelow(Key bound) {
    byte[] bytes = bound.bytes();
    int last = bytes.length - 1;
    if (last >= 0 && bytes[last] == 0) {
      return Arrays.copyOf(bytes, last);
    }
    byte[] row = Arrays.copyOf(bytes, bytes.length + PADDING);
    Arrays.fill(row, bytes.length, row.length, (byte) 0xFF);
    if (last >= 0) {
      row[last]--;
    }
    return row;
  }

  private Reply send(String table, byte[] row, Consumer<Get> contents) {
    return retrying(table, millis -> {
      Reply reply = sendOnce(table, row, contents, millis);
      return reply.kind() == Kind.LATER ? null : reply;
    });
  }

  private Reply sendOnce(String table, byte[] row, Consumer<Get> contents, int millis)
      throws IOException {
    Get get = Envelope.to(row);
    contents.accept(get);
    TableName name = name(table);
    TableBuilder way = connection.getTableBuilder(name, NO_THREADS).setOperationTimeout(millis);
    if (table.equals(Oracle.TABLE)) {
      // Every ordinary handler may be waiting for the oracle, so its calls take the others.
      get.setPriority(HConstants.HIGH_QOS);
      way.setReadRpcTimeout(ORACLE_TIMEOUT_MILLIS);
    }
    try (Table open = way.build()) {
      Reply reply = Envelope.open(open.get(get));
      if (reply != null) {
        return reply;
      }
    }
    try (RegionLocator locator = connection.getRegionLocator(name)) {
      throw SqlError.CANNOT_CONNECT.with(
          ("The region server %s does not run Bennu for table %s. Put bennu-hbase.jar in its lib"
                  + " folder, add io.bennu.hbase.BennuCoprocessor to"
                  + " hbase.coprocessor.region.classes, and restart it.")
              .formatted(locator.getRegionLocation(get.getRow()).getHostnamePort(), name));
    }
  }

  @Override
  public List<Key> starts(String table) {
    return known.starts(table, () -> retrying(table, millis -> readStarts(name(table))));
  }

  private byte[][] readStarts(TableName name) throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(name)) {
      byte[][] keys = locator.getStartKeys();
      if (keys.length == 0) {
        throw new TableNotFoundException(name);
      }
      return keys;
    }
  }

  @Override
  public void create(String table, List<String> families, List<Key> splits) {
    administer(table, admin -> Tables.create(admin, name(table), families, splits) ? table : null);
    known.forgetStarts(table);
  }

  @Override
  public void drop(String table) {
    administer(table, admin -> {
      Tables.drop(admin, name(table));
      return table;
    });
    known.forgetStarts(table);
    try (RegionLocator locator = connection.getRegionLocator(name(table))) {
      locator.clearRegionLocationCache();
    } catch (IOException e) {
      throw SqlError.CONNECTION_LOST.with("The connection to " + address + " is closed.", e);
    }
  }

  @Override
  public List<String> tables() {
    return administer(Oracle.TABLE, admin -> Tables.list(admin, namespace));
  }

  private interface Administration<T> {
    @Nullable
    T run(Admin admin) throws IOException;
  }

  private <T> T administer(String table, Administration<T> work) {
    return retrying(table, millis -> {
      try (Admin admin = connection.getAdmin()) {
        return work.run(admin);
      }
    });
  }

  /** A region that splits or moves meanwhile starts again, as it knows nothing of this id. */
  @Override
  public void compact(String table, String family) {
    byte[] id = Bytes.toBytes(ThreadLocalRandom.current().nextLong());
    Consumer<Get> contents = get -> get.setAttribute(Envelope.COMPACT, Bytes.toBytes(family))
        .setAttribute(Envelope.COMPACTION_ID, id);
    byte[] row = {};
    while (true) {
      byte[] asked = row;
      Reply reply = retrying(table, millis -> sendOnce(table, asked, contents, millis));
      if (reply.kind() == Kind.ANSWER) {
        return;
      } else if (reply.kind() == Kind.FURTHER) {
        row = reply.body();
      } else if (Thread.currentThread().isInterrupted()) {
        throw SqlError.CANCELLED.with("The wait for HBase to compact " + table + " was ended.");
      }
    }
  }

  private <T> T retrying(String table, Retries.Attempt<T> attempt) {
    return retries.run(name(table), millis -> {
      if (closed || connection.isClosed()) {
        throw SqlError.CONNECTION_LOST.with("The connection to " + address + " is closed.");
      }
      return attempt.run(millis);
    });
  }

  private TableName name(String table) {
    return known.name(table);
  }

  /** Calls that are waiting for a region give up. */
  @Override
  public void close() {
    closed = true;
    release.run();
  }
}
