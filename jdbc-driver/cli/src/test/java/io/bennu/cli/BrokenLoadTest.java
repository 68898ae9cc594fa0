package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.api.ReadView;
import io.bennu.avatica.AvaticaServer;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  void rowsFarApartThatShareAUniqueValueAreSkippedInOneCommit() {
    Scratch scratch = new Scratch(dir);
    scratch.sql("CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER UNIQUE)");
    String rows = IntStream.range(0, 1000)
        .mapToObj(k -> k + "," + (k == 900 ? 1 : k) + "\n")
        .collect(Collectors.joining("", "k,n\n", ""));

    assertThat(load(scratch, rows, () -> scratch.sql("ALTER TABLE t RENAME COLUMN n TO o")))
        .contains("Nothing was loaded.");
    assertThat(scratch.sql("SELECT COUNT(*) c FROM t")).isEqualTo("C\n0\n");
  }

  @Test
  void aClashWithinTheFileIsJudgedByEachKindOfUniqueIndex() throws IOException {
    Scratch scratch = new Scratch(dir);
    scratch.sql("""
        CREATE TABLE t (org VARCHAR NOT NULL, k INTEGER NOT NULL, v VARCHAR, w INTEGER UNIQUE,
          PRIMARY KEY (org, k)) MULTI_TENANT = true;
        CREATE UNIQUE INDEX by_v ON t (UPPER(v)) WHERE k > 0""");
    Map<Integer, String> odd = Map.of(0, "a,0,v2", 700, "b,700,v1", 900, "a,900,V1");
    String rows = IntStream.range(0, 1000)
        .mapToObj(k -> odd.getOrDefault(k, "a," + k + ",v" + k) + "\n")
        .collect(Collectors.joining("", "org,k,v\n", ""));

    Run run = scratch.load("t", "rows.csv", rows, "--skip-bad", scratch.path("bad.csv"));

    assertThat(run.output()).startsWith("Loaded 999 rows into t.");
    assertThat(scratch.read("bad.csv")).isEqualTo("org,k,v\na,900,V1\n");
  }

  @Test
  void aNewTableGoesWithItsConnection() throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (Database database = Engine.open(dir.resolve("data"));
        StorageServer lost = StorageServer.start(database, anyPort)) {
      Scratch scratch = new Scratch("jdbc:bennu://localhost:" + lost.port(), dir);
      load(scratch, "k,n\n1,1\n2,1\n3,1,1\n4,1\n", lost::close, "--create");
    }
    try (Database database = Engine.open(dir.resolve("data"))) {
      assertThat(database.connect().tables(ReadView.UNBOUNDED)).isEmpty();
    }
  }

  @Test
  void aNewTableIsMadeThroughAvaticaToo() throws IOException {
    try (Database database = Engine.open(dir.resolve("data"));
        AvaticaServer server = AvaticaServer.start(database, 0)) {
      Scratch scratch = new Scratch("jdbc:bennu:avatica:http://127.0.0.1:" + server.port(), dir);

      scratch.load("t", "rows.csv", ROWS, "--create").output();

      assertThat(scratch.sql("SELECT COUNT(*) c FROM t")).isEqualTo("C\n4\n");
      assertThat(database.connect().tables(ReadView.UNBOUNDED)).hasSize(1);
    }
  }

  /** Has the mishap happen when the bad row is reported, and returns the load's error. */
  private static String load(Scratch scratch, String rows, Runnable mishap, String... flags) {
    var err = new ByteArrayOutputStream() {
      @Override
      public synchronized void write(byte[] bytes, int offset, int length) {
        super.write(bytes, offset, length);
        if (new String(bytes, offset, length, UTF_8).startsWith("Skipped")) {
          mishap.run();
        }
      }
    };
    Stream<String> arguments =
        Stream.of("load", scratch.url(), "t", "-", "--skip-bad", scratch.path("bad.csv"));
    int status = Main.run(
        new ByteArrayInputStream(rows.getBytes(UTF_8)),
        OutputStream.nullOutputStream(),
        err,
        Stream.concat(arguments, Stream.of(flags)).toArray(String[]::new));
    return new Run(status, "", err.toString(UTF_8)).error();
  }
}
