package io.bennu.conformance.hbase;

import static io.bennu.conformance.cluster.ProbeNode.MAX;
import static io.bennu.conformance.cluster.ProbeNode.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.SqlError;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.door.Door;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.conformance.cluster.ProbeNode;
import io.bennu.conformance.cluster.RegionsContract;
import io.bennu.hbase.link.Envelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract on a real HBase, and what only that can get wrong. */
@Tag("hbase")
class HBaseRegionsTest extends RegionsContract {
  private static final String ANOTHER_COPROCESSOR =
      "org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint";
  private static final byte[] A = bytes("A");
  private static final byte[] K = bytes("k");

  private final ProbedCluster shared = ProbedCluster.shared();
  private final LocalCluster cluster = shared.processes();
  private final HBaseDatabase database = new HBaseDatabase(cluster.url());
  private final Regions regions = database.regions();
  private final TableName name = TableName.valueOf(database.namespace(), table);
  private final Admin admin = shared.hbase().getAdmin();

  HBaseRegionsTest() throws Exception {}

  @AfterEach
  void noServerHasStopped() throws Exception {
    assertThat(cluster.run("list")).noneMatch(line -> line.matches("region[12] down"));
    regions.close();
    database.close();
    admin.close();
  }

  @Override
  protected Regions regions() {
    return regions;
  }

  @Override
  protected void split(String row) throws Exception {
    admin
        .splitRegionAsync(location(name).getRegion().getRegionName(), bytes(row))
        .get();
  }

  @Override
  protected void move() throws Exception {
    ServerName from = location(name).getServerName();
    move(
        name,
        admin.getRegionServers().stream()
            .filter(each -> !each.equals(from))
            .findAny()
            .orElseThrow());
  }

  private void move(TableName moved, ServerName to) throws Exception {
    while (!to.equals(location(moved).getServerName())) {
      admin.move(location(moved).getRegion().getEncodedNameAsBytes(), to);
      Thread.sleep(50);
    }
  }

  private HRegionLocation location(TableName of) throws IOException {
    try (RegionLocator locator = shared.hbase().getRegionLocator(of)) {
      return locator.getRegionLocation(new byte[0], true);
    }
  }

  @Override
  protected void flush() throws Exception {
    for (var region : admin.getRegions(name)) {
      admin.flushRegion(region.getRegionName());
    }
  }

  @Test
  void aValueOf64MegabytesFitsAndLargerRequestsAreRefused() throws Exception {
    create();
    String cell = "k/R/q/1/" + "v".repeat(64 << 20);
    put(cell);
    regions.compact(table, "R");
    assertThat(all().equals(List.of(cell))).isTrue();
    assertThat(ask("", "put", "k".repeat(32_401) + "/A/q/1/v")).containsExactly("LIMIT_EXCEEDED");
    fails(SqlError.LIMIT_EXCEEDED, () -> regions.call(table, K, new byte[257 << 20]));
  }

  @Test
  void aRowTooLargeForTheHeapIsCompactedAndRefusedToReaders() throws Exception {
    create();
    String value = "v".repeat(64 << 20);
    IntStream.range(0, 8).parallel().forEach(i -> put("k/R/q/" + i + "/" + value));
    regions.compact(table, "R");
    assertThat(all()).containsExactly("LIMIT_EXCEEDED");
  }

  @Test
  void aRewriteThatFailsChangesNothingAndStopsNoServer() throws Exception {
    create();
    put("a/R/q/1/drop", "b/R/q/1/fail");
    flush();
    assertThat(all()).containsExactly("a/R/q/1/drop", "b/R/q/1/fail");
    fails(SqlError.STORAGE_FAILURE, () -> regions.compact(table, "R"));
    send("delete", List.of("b/R/q/1/"));
    regions.compact(table, "R");
    assertThat(all()).isEmpty();
  }

  @Test
  void badRequestsAndErrorsStopNoServer() throws Exception {
    create();
    fails(SqlError.STORAGE_FAILURE, () -> ask("", "throw"));
    Random random = new Random(2);
    try (Table raw = shared.hbase().getTable(name)) {
      for (int i = 0; i < 200; i++) {
        Get get = new Get(K);
        for (String attribute :
            List.of(Envelope.REQUEST, Envelope.BELOW, Envelope.COMPACT, Envelope.COMPACTION_ID)) {
          byte[] value = new byte[random.nextInt(60)];
          random.nextBytes(value);
          get.setAttribute(attribute, random.nextBoolean() ? value : null);
        }
        try {
          raw.get(get);
        } catch (DoNotRetryIOException expected) {
          // Refused.
        }
      }
    }
    assertThat(ask("", "range")).containsExactly("", MAX);
  }

  @Test
  void noOtherClientCanWriteToATable() throws Exception {
    create();
    put("k/A/q/1/12345678");
    Put put = new Put(K).addColumn(A, K, K);
    try (Table raw = shared.hbase().getTable(name)) {
      for (ThrowingCallable write : List.<ThrowingCallable>of(
          () -> raw.put(put),
          () -> raw.put(List.of(put)),
          () -> raw.delete(new Delete(K)),
          () -> raw.append(new Append(K).addColumn(A, K, K)),
          () -> raw.incrementColumnValue(K, A, bytes("q"), 1),
          () -> raw.mutateRow(RowMutations.of(List.of(put))),
          () ->
              raw.checkAndMutate(CheckAndMutate.newBuilder(K).ifNotExists(A, K).build(put)))) {
        assertThatThrownBy(write).hasMessageContaining("belongs to a Bennu database");
      }
      assertThat(raw.get(new Get(K)).value()).isEqualTo(bytes("12345678"));
    }
    assertThat(all()).containsExactly("k/A/q/1/12345678");
  }

  @Test
  void anotherTableInTheNamespaceIsLeftAlone() throws Exception {
    regions.create("probe", List.of("A"), List.of());
    admin.createTable(TableDescriptorBuilder.newBuilder(name)
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("R"))
        .build());
    try (Table raw = shared.hbase().getTable(name)) {
      raw.put(new Put(K).addColumn(bytes("R"), K, bytes("drop")));
      flush();
      assertThat(regions.tables()).containsExactly("probe");
      fails(SqlError.TABLE_EXISTS, this::create);
      regions.drop(table);
      assertThat(raw.get(new Get(K).setAttribute(Envelope.REQUEST, K)).value())
          .isEqualTo(bytes("drop"));
    }
  }

  @Test
  void theOracleIsReachedWhileEveryOrdinaryHandlerWaits() throws Exception {
    create();
    regions.create(Oracle.TABLE, List.of("A"), List.of());
    TableName system = TableName.valueOf(database.namespace(), Oracle.TABLE);
    move(system, location(name).getServerName());
    var waiting = waitInHandlers(table);
    ProbeNode.ask(regions, Oracle.TABLE, "", "open");
    assertThat(waiting).allMatch(each -> each.join().equals(List.of("true")));
    byte[] oracle = location(system).getRegion().getRegionName();
    assertThatThrownBy(() -> admin.splitRegionAsync(oracle, K).get())
        .hasMessageContaining("split is disabled");
  }

  @Test
  void theDoorLeavesHandlersForOtherTables() throws Exception {
    create();
    regions.create(Door.TABLE, List.of("A"), List.of());
    move(TableName.valueOf(database.namespace(), Door.TABLE), location(name).getServerName());
    var waiting = waitInHandlers(Door.TABLE);
    ask("", "open");
    assertThat(waiting).allMatch(each -> each.join().equals(List.of("true")));
  }

  /** More calls than a server has handlers. */
  private List<CompletableFuture<List<String>>> waitInHandlers(String of) throws Exception {
    var calls = IntStream.range(0, 40)
        .mapToObj(i -> CompletableFuture.supplyAsync(
            () -> ProbeNode.ask(regions, of, "", "wait"), task -> new Thread(task).start()))
        .toList();
    Thread.sleep(1500);
    return calls;
  }

  @Test
  void acknowledgedWritesOutliveAKilledServer() throws Exception {
    create();
    List<String> cells = new ArrayList<>();
    for (int i = 100; i < 300; i++) {
      cells.add(i + "/A/q/1/v");
      send(i % 50 == 0 ? "force" : "put", List.of(i + "/A/q/1/v"));
    }
    send("delete", List.of(cells.remove(0)));
    put("z/A/q/1/last");
    cells.add("z/A/q/1/last");
    String victim = cluster.nameOf(location(name).getServerName());
    cluster.run("kill", victim);
    try {
      assertThat(all()).isEqualTo(cells);
    } finally {
      cluster.run("restart", victim);
    }
  }

  @Test
  void anInterruptEndsOnlyTheWaitForARegionThatIsAway() throws Exception {
    create();
    Thread.currentThread().interrupt();
    assertThat(ask("", "range")).containsExactly("", MAX);
    assertThat(Thread.interrupted()).isTrue();
    admin.disableTable(name);
    Thread caller = Thread.currentThread();
    new Thread(() -> {
          LockSupport.parkNanos(300_000_000);
          caller.interrupt();
        })
        .start();
    assertThat(fails(SqlError.CONNECTION_LOST, () -> ask("", "range")))
        .hasMessageContaining("disabled");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aServerWithoutTheCoprocessorIsNamed() throws Exception {
    create();
    List<ServerName> equipped = List.copyOf(admin.getRegionServers());
    Path site = shared.home().resolve("conf/hbase-site.xml");
    String settings = Files.readString(site);
    Files.writeString(
        site, settings.replace("io.bennu.hbase.BennuCoprocessor", ANOTHER_COPROCESSOR));
    try {
      cluster.run("start", "3");
      ServerName bare = admin.getRegionServers().stream()
          .filter(each -> !equipped.contains(each))
          .findAny()
          .orElseThrow();
      move(name, bare);
      assertThat(fails(SqlError.CANNOT_CONNECT, () -> ask("", "range")))
          .hasMessageContainingAll(
              ":" + bare.getPort(), "bennu-hbase.jar", "hbase.coprocessor.region.classes");
      move(name, equipped.get(0));
    } finally {
      Files.writeString(site, settings);
      cluster.run("kill", "region3");
      while (admin.getRegionServers().size() > 2) {
        Thread.sleep(200);
      }
    }
    assertThat(ask("", "range")).containsExactly("", MAX);
  }

  @Test
  void onlyHBasesAccountReadsTheSecret() throws Exception {
    create();
    String secret = ask("", "host").get(0);
    Path file = shared.home().resolve("data/hbase/bennu/" + database.namespace() + "/secret");
    assertThat(file).hasContent(secret);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }
}
