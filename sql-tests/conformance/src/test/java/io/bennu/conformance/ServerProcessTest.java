package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A real server is stopped under load, and started again on the same folder. */
@Timeout(240)
class ServerProcessTest {
  private static final int KILLS = 3;

  /** With this heap, each of {@link Generations}' commits is a large one. */
  private static final List<String> FLAGS = List.of("-XX:TieredStopAtLevel=1", "-Xmx160m");

  private static final String OUTCOME_UNKNOWN = "08007";
  private static final String CONNECTION_LOST = "08006";
  private static final String CANCELLED = "57014";

  private final List<Ledger> ledgers =
      IntStream.range(0, 4).mapToObj(Ledger::new).toList();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final long seed = System.nanoTime();
  private final Random random = new Random(seed);
  private ServerProcess server;

  @TempDir
  Path folder;

  @BeforeEach
  void start() throws Exception {
    System.out.println("ServerProcessTest seed " + seed);
    server = new ServerProcess(folder, FLAGS);
    try (Connection connection = server.connect()) {
      Ledger.createTables(connection);
    }
  }

  @AfterEach
  void stop() {
    server.close();
    threads.shutdownNow();
  }

  /** Returns once every writer has made some commits, and while they go on. */
  private List<Future<SQLException>> startWriters() throws Exception {
    long goal = ledgers.stream().mapToLong(Ledger::acknowledged).max().orElseThrow()
        + 5
        + random.nextInt(20);
    List<Future<SQLException>> writers = new ArrayList<>();
    for (Ledger ledger : ledgers) {
      Connection connection = server.connect();
      writers.add(threads.submit(() -> ledger.writeUntilFailure(connection)));
    }
    while (ledgers.stream().anyMatch(ledger -> ledger.acknowledged() < goal)) {
      for (Future<SQLException> writer : writers) {
        if (writer.isDone()) {
          throw writer.get();
        }
      }
      Thread.sleep(1 + random.nextInt(20));
    }
    return writers;
  }

  private void restartAndVerify(List<Future<SQLException>> writers, boolean killed)
      throws Exception {
    server = new ServerProcess(folder, FLAGS);
    try (Connection connection = server.connect()) {
      for (int i = 0; i < ledgers.size(); i++) {
        SQLException failure = writers.get(i).get();
        String state = failure.getSQLState();
        assertThat(state).as("%s", failure).isIn(OUTCOME_UNKNOWN, CONNECTION_LOST, CANCELLED);
        // A server that stops cleanly has answered every commit that it ran.
        ledgers.get(i).verify(connection, killed && state.equals(OUTCOME_UNKNOWN));
      }
    }
    server.check();
  }

  @Test
  void killingLosesNoAcknowledgedCommitAndLeavesNoneHalfApplied() throws Exception {
    for (int round = 0; round < KILLS; round++) {
      List<Future<SQLException>> writers = startWriters();
      Future<SQLException> compaction = round % 2 == 0 ? null : startCompaction();
      server.kill();
      restartAndVerify(writers, true);
      if (compaction != null) {
        assertThat(compaction.get().getSQLState()).isEqualTo(CONNECTION_LOST);
      }
    }
  }

  /** Ten kills of each of ten databases, as a check takes longer with all that was written. */
  @RepeatedTest(10)
  @Tag("long")
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void aHundredKillsAmidLargeCommitsDdlAndRecoveryLoseNothing() throws Exception {
    Generations generations = new Generations();
    try (Connection connection = server.connect()) {
      Generations.createTable(connection);
    }
    int rounds = Integer.getInteger("kill.rounds", 10);
    for (int round = 0; round < rounds; round++) {
      Connection heavy = server.connect();
      int firstStep = round;
      List<Future<SQLException>> writers = startWriters();
      Future<SQLException> work =
          threads.submit(() -> generations.writeUntilFailure(heavy, firstStep));
      Thread.sleep(random.nextInt(2_500));
      server.kill();
      assertThat(work.get().getSQLState())
          .as("%s", work.get())
          .isIn(OUTCOME_UNKNOWN, CONNECTION_LOST);
      if (round % 5 == 4) {
        ServerProcess.killWhileStarting(folder, FLAGS, 300 + random.nextInt(1_200));
      }
      restartAndVerify(writers, true);
      try (Connection connection = server.connect()) {
        generations.verify(connection);
      }
    }
    System.out.printf(
        "%d rounds, %d commits, %d large ones%n",
        rounds, ledgers.stream().mapToLong(Ledger::acknowledged).sum(), generations.acknowledged());
  }

  /** Compacts again and again until that fails. Returns after the first time. */
  private Future<SQLException> startCompaction() throws Exception {
    Connection connection = server.connect();
    Sql.run(connection, "COMPACT TABLE entries");
    Future<SQLException> compactions = threads.submit(() -> {
      try (connection) {
        while (true) {
          Sql.run(connection, "COMPACT TABLE recent", "COMPACT TABLE entries");
        }
      } catch (SQLException e) {
        return e;
      }
    });
    Thread.sleep(random.nextInt(100));
    return compactions;
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM.")
  void sigtermStopsTheServerCleanly() throws Exception {
    List<Future<SQLException>> writers = startWriters();
    server.terminate();
    assertThat(server.exitStatus()).isZero();
    assertThat(server.errors())
        .doesNotContain("Exception", "ERROR")
        .containsSubsequence("INFO  Started on ", "INFO  Stopping, with ", "INFO  Stopped.\n");
    restartAndVerify(writers, false);
  }

  @Test
  void aRecoveryIsLogged() throws Exception {
    try (Connection connection = server.connect()) {
      Sql.run(connection, "UPSERT INTO recent VALUES (1, 1)", "UPSERT INTO recent VALUES (1, 2)");
    }
    server.kill();
    server = new ServerProcess(folder, FLAGS);
    server.terminate();
    assertThat(server.exitStatus()).isZero();
    assertThat(server.errors()).contains("INFO  Recovered 2 commits from the log");
  }

  @Test
  void aSecondServerOnTheFolderIsRefused() throws Exception {
    try (ServerProcess second = new ServerProcess(folder);
        Connection connection = server.connect()) {
      assertThat(second.exitStatus()).isEqualTo(1);
      assertThat(second.errors())
          .contains("55006", folder.resolve("data").toString())
          .doesNotContain("\tat ");
      assertThat(Sql.run(connection, "UPSERT INTO heads VALUES (1, 1)")).isEqualTo(1);
    }
  }
}
