package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.engine.backup.Backup;
import io.bennu.engine.backup.Restore;
import io.bennu.jdbc.Stores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code kill -9} of a backup or a restore that has begun to write. */
@Tag("long")
class KilledBackupTest {
  private static final int ROUNDS = 6;
  private static final String STATE = "SELECT COUNT(*), MIN(round), MAX(round) FROM t";

  @TempDir
  Path folder;

  private final Random random = new Random(1);

  @Test
  void theFolderHoldsTheEarlierBackupOrTheNewOne() throws Exception {
    Path backup = folder.resolve("backup");
    int killedBackups = 0;
    int killedRestores = 0;
    try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SERVER);
        Connection connection = database.connect()) {
      Sql.run(
          connection,
          "CREATE TABLE t (k INTEGER PRIMARY KEY, round INTEGER, v VARCHAR) HISTORY='0 seconds'",
          "UPSERT INTO t (k) WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 500) SELECT n FROM up",
          "UPSERT INTO t (k, round) SELECT 500 * (a.k - 1) + b.k, 0 FROM t a, t b");
      for (int round = 1; round <= ROUNDS; round++) {
        Backup.run(Stores.of(connection), backup, (done, all) -> {});
        List<String> earlier = Sql.rows(connection, STATE);
        int files = backup.toFile().list().length;
        Sql.run(
            connection, "UPDATE t SET round = " + round + ", v = CAST(RANDOM_UUID() AS VARCHAR)");
        if (kill(() -> backup.toFile().list().length > files, "backup", database.url(), backup)) {
          killedBackups++;
        }

        Path target = folder.resolve("restored" + round);
        Path mark = target.resolve("bennu.restoring");
        String url = "jdbc:bennu:file:" + target;
        kill(() -> Files.exists(mark), "restore", backup, target);
        if (Files.exists(mark)) {
          killedRestores++;
          Sql.fails("XX001", () -> DriverManager.getConnection(url));
          Restore.run(backup, target, (done, all) -> {});
        }
        try (Connection copy = DriverManager.getConnection(url)) {
          assertThat(List.of(earlier, Sql.rows(connection, STATE))).contains(Sql.rows(copy, STATE));
        }
      }
    }
    assertThat(killedBackups).isPositive();
    assertThat(killedRestores).isPositive();
  }

  /** Returns whether the command was still running. */
  private boolean kill(BooleanSupplier hasBegun, String command, Object from, Path to)
      throws Exception {
    Process process =
        JavaProcess.start(folder, "io.bennu.cli.Main", command, from.toString(), to.toString());
    while (process.isAlive() && !hasBegun.getAsBoolean()) {
      Thread.sleep(1);
    }
    Thread.sleep(random.nextInt(60));
    return process.destroyForcibly().waitFor() != 0;
  }
}
