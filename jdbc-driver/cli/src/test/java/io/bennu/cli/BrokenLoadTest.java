package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a load says and leaves when it fails between two of its commits. */
class BrokenLoadTest {
  private static final String TABLE =
      "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER CHECK (n > 0));";

  /** Line 3 is refused once line 2 is in, and before the rest is sent. */
  private static final String ROWS = "k,n\n1,1\n2,0\n3,1\n4,1\n";

  @TempDir
  Path dir;

  @Test
  void aTableThatHadRowsKeepsWhatTheMessageSays() {
    Scratch scratch = new Scratch(dir);
    scratch.sql(TABLE + "UPSERT INTO t VALUES (0, 1)");

    assertThat(load(scratch, "t", () -> scratch.sql("ALTER TABLE t RENAME COLUMN n TO o")))
        .contains("stopped with 1 row in the table: the good rows before line 4.");
    assertThat(scratch.sql("SELECT k FROM t ORDER BY k")).isEqualTo("K\n0\n1\n");
  }

  @Test
  void anEmptyTableIsLeftEmpty() {
    Scratch scratch = new Scratch(dir);
    scratch.sql(TABLE);

    assertThat(load(scratch, "t", () -> scratch.sql("ALTER TABLE t RENAME COLUMN n TO o")))
        .contains("Nothing was loaded.");
    assertThat(scratch.sql("SELECT k FROM t")).isEqualTo("K\n");
  }

  @Test
  void anEmptiedTableKeepsItsPast() {
    Scratch scratch = new Scratch(dir);
    scratch.sql(TABLE + "UPSERT INTO t VALUES (0, 1); DELETE FROM t");

    assertThat(load(scratch, "t", () -> scratch.sql("ALTER TABLE t RENAME COLUMN n TO o")))
        .contains("stopped with 1 row");
  }

  @Test
  void anEmptyViewDoesNotCostItsTableARow() {
    Scratch scratch = new Scratch(dir);
    scratch.sql(
        TABLE + "UPSERT INTO t VALUES (0, 2); CREATE VIEW v AS SELECT * FROM t WHERE n = 1");

    assertThat(load(scratch, "v", () -> scratch.sql("ALTER TABLE t RENAME COLUMN k TO o")))
        .contains("stopped with 1 row");
    assertThat(scratch.sql("SELECT o FROM t ORDER BY o")).isEqualTo("O\n0\n1\n");
  }

  @Test
  void aLostServerLeavesTheRowsThatAreNamed() throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (Database database = Engine.open(dir.resolve("data"));
        StorageServer lost = StorageServer.start(database, anyPort);
        StorageServer other = StorageServer.start(database, anyPort)) {
      Scratch scratch = new Scratch("jdbc:bennu://localhost:" + other.port(), dir);
      scratch.sql(TABLE);

      String error =
          load(new Scratch("jdbc:bennu://localhost:" + lost.port(), dir), "t", lost::close);

      assertThat(error).contains("stopped with 1 row in the table: the good rows before line 4.");
      assertThat(error.contains("from line 4 to line 5 were sent"))
          .isEqualTo(error.contains("08007"));
      assertThat(scratch.sql("SELECT k FROM t")).isEqualTo("K\n1\n");
    }
  }

  /** Has the mishap happen when the bad row is reported, and returns the load's error. */
  private static String load(Scratch scratch, String table, Runnable mishap) {
    var err = new ByteArrayOutputStream() {
      @Override
      public synchronized void write(byte[] bytes, int offset, int length) {
        super.write(bytes, offset, length);
        if (new String(bytes, offset, length, UTF_8).startsWith("Skipped")) {
          mishap.run();
        }
      }
    };
    int status = Main.run(
        new ByteArrayInputStream(ROWS.getBytes(UTF_8)),
        OutputStream.nullOutputStream(),
        err,
        "load",
        scratch.url(),
        table,
        "-",
        "--skip-bad",
        scratch.path("bad.csv"));
    return new Run(status, "", err.toString(UTF_8)).error();
  }
}
