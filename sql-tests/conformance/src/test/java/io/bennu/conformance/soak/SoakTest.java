package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.ServerProcess;
import io.bennu.conformance.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dsoak.minutes} sets its length, and {@code -Dsoak.seed} the clients' choices. */
@Tag("long")
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads /proc.")
class SoakTest {
  private static final int MINUTES = Integer.getInteger("soak.minutes", 30);
  private static final int READINGS = 30;
  private static final int HEAP_MB = 512;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private SecuredServer server;
  private String direct;
  private String thin;

  @BeforeEach
  void start() throws Exception {
    server = new SecuredServer(
        folder, List.of("-Xms" + HEAP_MB + "m", "-Xmx" + HEAP_MB + "m", "-XX:+AlwaysPreTouch"));
    direct = server.directUrl();
    thin = server.thinUrl();
    try (Connection connection = DriverManager.getConnection(direct)) {
      Bank.create(connection);
      Shelf.create(connection);
      Counters.create(connection);
      Catalogue.create(connection);
      Vanisher.create(connection);
    }
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Reading read(String when) throws Exception {
    Reading reading = Reading.of(server.process.pid(), HEAP_MB, ServerProcess.data(folder));
    System.out.println(when + ": " + reading);
    return reading;
  }

  private Crowd gather() throws SQLException {
    String stock = server.stockUrl();
    List<String> own = List.of(direct, direct, thin);
    List<String> any = List.of(direct, direct, thin, stock);
    Crowd crowd = new Crowd(Long.getLong("soak.seed", 1));
    crowd.add("follower", 2, 1_000, own, i -> new Bank.Follower());
    crowd.add("teller", 50, 200, own, i -> Bank::transfer);
    crowd.add("auditor", 12, 500, any, i -> new Bank.Auditor());
    crowd.add("shelf", 100, 200, any, Shelf::new);
    crowd.add("counters", 14, 200, own, Counters::new);
    crowd.add("analyst", 4, 8_000, any, i -> Catalogue::analyse);
    crowd.add("slow reader", 8, 1_000, any, i -> new Catalogue.SlowReader());
    crowd.add("builder", 4, 5_000, any, Builder::new);
    crowd.add("vanisher", 6, 2_000, own, i -> new Vanisher(i, own));
    return crowd;
  }

  @Test
  void twoHundredClientsGetRightAnswersAndTheServerLevelsOff() throws Exception {
    Reading before = read("before");
    Crowd crowd = gather();
    assertThat(crowd.size()).isEqualTo(200);
    List<Reading> readings = new ArrayList<>();
    try {
      while (readings.size() < READINGS) {
        crowd.runFor(Duration.ofMinutes(MINUTES).dividedBy(READINGS));
        readings.add(read(crowd.steps().toString()));
      }
    } finally {
      crowd.stop();
    }
    assertThat(crowd.steps().values()).allMatch(steps -> steps.sum() > 0);
    assertNothingIsHeld(before);
    server.check();
    assertThat(server.process.errors()).doesNotContain("\tat ", " < io.bennu.", " ERROR ");
    assertLevel("heap", readings, Reading::heapMb);
    assertLevel("native memory", readings, Reading::nativeMb);
    assertLevel("threads", readings, Reading::threads);
    assertLevel("open files", readings, Reading::files);
  }

  /** The last third may lie 15% above the third before it. A steady leak from zero gives 67%. */
  private static void assertLevel(String what, List<Reading> all, ToLongFunction<Reading> figure) {
    int third = all.size() / 3;
    assertThat(mean(all.subList(2 * third, all.size()), figure))
        .as(what)
        .isLessThanOrEqualTo(mean(all.subList(third, 2 * third), figure) * 1.15);
  }

  private static double mean(List<Reading> readings, ToLongFunction<Reading> figure) {
    return readings.stream().mapToLong(figure).average().orElseThrow();
  }

  /** A snapshot or a scan that was left open would keep the replaced version readable. */
  private void assertNothingIsHeld(Reading before) throws Exception {
    try (Connection connection = DriverManager.getConnection(direct)) {
      Sql.run(
          connection,
          "CREATE TABLE probe (k INTEGER PRIMARY KEY, v INTEGER) HISTORY='1 second'",
          "UPSERT INTO probe VALUES (1, 1)");
      long earlier = Sql.markTime();
      Sql.run(connection, "UPSERT INTO probe VALUES (1, 2)");
      // Idle threads leave their pools after a minute.
      Thread.sleep(Duration.ofSeconds(65).toMillis());
      Sql.run(connection, "COMPACT TABLE probe");
      Sql.fails(
          "72000",
          () -> Sql.rows(connection, "SELECT v FROM probe FOR SYSTEM_TIME AS OF " + earlier));
    }
    assertThat(server.metric("bennu_sessions|bennu_scans_open|bennu_snapshots_open"))
        .isZero();
    assertThat(server.metric("bennu_memory_reserved_bytes\\{use=\"(queries|commits|buffers)"))
        .isZero();
    Reading after = read("after");
    assertThat(after.threads()).isLessThan(before.threads() + 60);
    assertThat(after.objectsMb()).isLessThan(before.objectsMb() + 25);
  }

  @Test
  void aThousandConnectionsAreHeldAndThenGivenBack() throws Exception {
    Reading before = read("before");
    List<Connection> held = new ArrayList<>();
    while (held.size() < 1_000) {
      held.add(DriverManager.getConnection(held.size() % 4 == 0 ? thin : direct));
    }
    for (int i = 0; i < held.size(); i++) {
      Sql.run(held.get(i), "UPSERT INTO shelf (owner, slot, n) VALUES (0, " + i + ", 1)");
    }
    read("1,000 connections");
    for (Connection connection : held) {
      assertThat(Sql.rows(connection, "SELECT SUM(n) FROM shelf")).containsExactly("1000");
      connection.close();
    }
    assertNothingIsHeld(before);
  }
}
