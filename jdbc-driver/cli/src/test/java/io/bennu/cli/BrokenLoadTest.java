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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a load says and leaves when it fails half way. */
class BrokenLoadTest {
  private static final String TABLE =
      "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER CHECK (n > 0));";

  /** Line 3 is refused once line 2 is written, and before the rest is sent. */
  private static final String ROWS = "k,n\n1,1\n2,0\n3,1\n4,1\n";

  @TempDir
  Path dir;

  @Test
  void aChangeToTheTableLoadsNothing() {
    Scratch scratch = new Scratch(dir);
    scratch.sql(TABLE + "UPSERT INTO t VALUES (0, 1)");
    assertThat(load(scratch, ROWS, () -> scratch.sql("ALTER TABLE t RENAME COLUMN n TO o")))
        .contains("Nothing was loaded.");
    assertThat(scratch.sql("SELECT k FROM t")).isEqualTo("K\n0\n");
  }

  @Test
  void aLostServerLoadsNothing() throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (Database database = Engine.open(dir.resolve("data"));
        StorageServer lost = StorageServer.start(database, anyPort);
        StorageServer other = StorageServer.start(database, anyPort)) {
      Scratch scratch = new Scratch("jdbc:bennu://localhost:" + other.port(), dir);
      scratch.sql(TABLE);
      assertThat(load(new Scratch("jdbc:bennu://localhost:" + lost.port(), dir), ROWS, lost::close))
          .contains("Nothing was loaded.");
      assertThat(scratch.sql("SELECT k FROM t")).isEqualTo("K\n");
    }
  }

  @Test
  void rowsFarApartThatShareAUniqueValueAreSkippedInPieces() {
    Scratch scratch = new Scratch(dir);
    scratch.sql("CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER UNIQUE)");
    String rows = IntStream.range(0, 1000)
        .mapToObj(k -> k + "," + (k == 900 ? 1 : k) + "\n")
        .collect(Collectors.joining("", "k,n\n", ""));
    assertThat(load(scratch, rows, () -> scratch.sql("ALTER TABLE t RENAME COLUMN n TO o")))
        .contains("stopped with 900 rows in the table: the good rows before line 903.");
    assertThat(scratch.sql("SELECT COUNT(*) c FROM t")).isEqualTo("C\n900\n");
  }

  /** Has the mishap happen when the bad row is reported, and returns the load's error. */
  private static String load(Scratch scratch, String rows, Runnable mishap) {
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
        new ByteArrayInputStream(rows.getBytes(UTF_8)),
        OutputStream.nullOutputStream(),
        err,
        "load",
        scratch.url(),
        "t",
        "-",
        "--skip-bad",
        scratch.path("bad.csv"));
    return new Run(status, "", err.toString(UTF_8)).error();
  }
}
