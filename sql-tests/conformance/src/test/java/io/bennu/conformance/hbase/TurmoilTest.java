package io.bennu.conformance.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.admin.CheckRequest;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.Layout;
import io.bennu.conformance.turmoil.Books;
import io.bennu.conformance.turmoil.Books.Receipt;
import io.bennu.conformance.turmoil.Clients;
import io.bennu.hbase.client.HBaseProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two real region servers are killed in turn. {@code -Dturmoil.rounds} says how often. */
@Tag("hbase")
class TurmoilTest {
  private static final int ROUNDS = Integer.getInteger("turmoil.rounds", 2);
  private static final String NAMESPACE = "bennu";
  private static final TableName ORACLE = TableName.valueOf(NAMESPACE, Oracle.TABLE);

  private final Random random = new Random(1);
  private final List<Receipt> cutShort = new ArrayList<>();
  private int victims;
  private int splits;
  private int moves;

  @Test
  void booksBalanceWhileServersAndClientsDie(@TempDir Path home) throws Exception {
    try (LocalCluster cluster = new LocalCluster(home, 2, Map.of("LOCAL_HBASE_HEAP", "1g"));
        var hbase = ConnectionFactory.createConnection(cluster.settings());
        Admin admin = hbase.getAdmin()) {
      String address = cluster.url().substring("jdbc:bennu:".length());
      try (Connection connection = DriverManager.getConnection(cluster.url())) {
        Books.create(connection);
      }
      try (Clients clients = new Clients(List.of(cluster.url()), 1)) {
        for (int round = 0; round < ROUNDS; round++) {
          shake(cluster, admin, clients, round % 2 == 0);
        }
        Set<Receipt> found = clients.finish();
        System.out.printf(
            "%d servers killed, %d splits, %d moves; of %d commits cut short, %d stood; %s%n",
            ROUNDS,
            splits,
            moves,
            cutShort.size(),
            cutShort.stream().filter(found::contains).count(),
            clients);
        assertThat(splits).isPositive();
        assertThat(moves).isPositive();
        try (Store store =
            new HBaseProvider().connect(address, Login.owner(""), Duration.ofMinutes(1))) {
          assertThat(((CheckReport) store.administer(new CheckRequest())).problems())
              .isEmpty();
        }
      } finally {
        HBaseProvider.disconnect(address);
      }
    }
  }

  private void shake(LocalCluster cluster, Admin admin, Clients clients, boolean oracleDies)
      throws Exception {
    for (TableName table : admin.listTableNamesByNamespace(NAMESPACE)) {
      if (Layout.idOf(table.getQualifierAsString()) != Layout.NO_TABLE) {
        split(admin, table);
      }
      move(admin, table);
    }
    clients.awaitProgress();
    for (Receipt open = null; open == null; ) {
      open = Victim.kill(cluster.url(), Clients.TELLERS + victims++, clients, random);
      if (open != null) {
        cutShort.add(open);
      }
    }
    ServerName oracle = location(admin, ORACLE).getServerName();
    ServerName doomed = oracleDies ? oracle : other(admin, oracle);
    String name = cluster.nameOf(doomed);
    cluster.run("kill", name);
    while (admin.getRegionServers().contains(doomed)) {
      Thread.sleep(100);
    }
    clients.awaitProgress();
    cluster.run("restart", name);
    clients.awaitProgress();
  }

  private static HRegionLocation location(Admin admin, TableName table) throws IOException {
    try (RegionLocator regions = admin.getConnection().getRegionLocator(table)) {
      return regions.getRegionLocation(HConstants.EMPTY_START_ROW, true);
    }
  }

  private static ServerName other(Admin admin, ServerName server) throws IOException {
    return admin.getRegionServers().stream()
        .filter(each -> !each.equals(server))
        .findFirst()
        .orElseThrow();
  }

  /** A region that was split lately cannot be split again until it has been compacted. */
  private void split(Admin admin, TableName table) throws IOException, InterruptedException {
    List<RegionInfo> regions = admin.getRegions(table);
    RegionInfo region = regions.get(random.nextInt(regions.size()));
    List<byte[]> rows = new ArrayList<>();
    try (Table cells = admin.getConnection().getTable(table);
        ResultScanner scanner = cells.getScanner(
            new Scan().withStartRow(region.getStartKey()).withStopRow(region.getEndKey()))) {
      for (Result row : scanner) {
        rows.add(row.getRow());
      }
    }
    try {
      if (rows.size() > 2) {
        admin
            .splitRegionAsync(region.getRegionName(), rows.get(rows.size() / 2))
            .get();
        splits++;
      }
    } catch (ExecutionException | DoNotRetryIOException e) {
      admin.majorCompact(table);
    }
  }

  private void move(Admin admin, TableName table) throws IOException {
    HRegionLocation first = location(admin, table);
    admin.move(first.getRegion().getEncodedNameAsBytes(), other(admin, first.getServerName()));
    moves++;
  }
}
