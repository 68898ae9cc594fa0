package io.bennu.conformance.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Signer;
import io.bennu.conformance.cluster.ProbeNode;
import io.bennu.conformance.history.Subject;
import io.bennu.engine.compaction.Depth;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;

/** A new database in a real HBase, whose servers read the time from a file. One at a time. */
final class HBaseSubject implements Subject {
  private static ProbedCluster cluster;
  private static ByteBuffer time;

  private final HBaseDatabase database = new HBaseDatabase(cluster().processes().url());
  private final Regions regions = database.regions();
  private final Random random = new Random(0);
  private Front front;

  /** It runs until the JVM ends. */
  private static synchronized ProbedCluster cluster() {
    try {
      if (cluster == null) {
        Path file = Files.write(Files.createTempFile("bennu", ".clock"), new byte[Long.BYTES]);
        file.toFile().deleteOnExit();
        time = ProbeNode.clock(file);
        cluster = ProbedCluster.start(
            1,
            Map.of(
                "LOCAL_HBASE_OPTS",
                "-D" + ProbeNode.CLOCK + "=" + file,
                // The model must know when a compaction may have run.
                "LOCAL_HBASE_SETTINGS",
                "hbase.hstore.compaction.min=1000\nhbase.hstore.blockingStoreFiles=1000"));
      }
      return cluster;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void setTime(long millis) {
    time.putLong(0, millis);
  }

  @Override
  public Database open() {
    regions.create("probe", List.of("F"), List.of());
    String secret = ProbeNode.ask(regions, "probe", "", "host").get(0);
    front = new Front(new Calls(regions, new Signer(() -> secret, () -> time.getLong(0))));
    return front.engine();
  }

  private void bringReadsUpToDate() {
    front.tick();
    front.reportedMarks();
    ProbeNode.ask(regions, Oracle.TABLE, "", "report");
  }

  @Override
  public void compactAll(Depth depth) {
    bringReadsUpToDate();
    for (var table : List.copyOf(front.catalog().all())) {
      if (table.isPurged()) {
        continue;
      } else if (depth == Depth.MAJOR) {
        front.compact(table, () -> false);
        continue;
      }
      TableName name =
          TableName.valueOf(database.namespace(), front.layout(table).table());
      try (Admin admin = cluster.hbase().getAdmin()) {
        admin.flush(name);
        if (depth == Depth.MERGE) {
          front.layout(table).families().stream()
              .filter(family -> random.nextBoolean())
              .forEach(family -> regions.compact(name.getQualifierAsString(), family));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void sweep() {
    bringReadsUpToDate();
    assertThat(ProbeNode.ask(regions, Oracle.TABLE, "", "sweep")).isEmpty();
  }

  /** Every region is closed and opened again, the oracle's too. */
  @Override
  public long restart(Connection open, Closer closer) throws SQLException {
    closer.close();
    try (Admin admin = cluster.hbase().getAdmin()) {
      for (String table : regions.tables()) {
        for (RegionInfo region : admin.getRegions(TableName.valueOf(database.namespace(), table))) {
          admin.unassign(region.getRegionName());
          admin.assign(region.getRegionName());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try (Database next = open()) {
      return Math.max(time.getLong(0), front.millis() + 1);
    }
  }

  @Override
  public void close() {
    regions.close();
    database.close();
  }
}
