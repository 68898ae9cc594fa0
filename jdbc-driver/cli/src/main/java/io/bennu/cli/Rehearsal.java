package io.bennu.cli;

import io.bennu.api.Database;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Does what commands usually do, embedded and through a server, in the folder that it is given. The
 * build has the JVM archive the classes that this loads, for {@code ./bennu} to start from.
 */
public final class Rehearsal {
  private static final String SCHEMA = """
      CREATE TABLE t (k VARCHAR NOT NULL, n INTEGER NOT NULL, a.d DECIMAL(9,2), a.x DOUBLE,
        b.ts TIMESTAMP CONSTRAINT pk PRIMARY KEY (k, n));
      CREATE INDEX i ON t (d)""";

  private static final String WORK = """
      SELECT 1;
      UPSERT INTO t VALUES ('b', 2, 1.5, 2, '2025-01-01');
      UPDATE t SET d = d + 1 WHERE k = 'b' AND n = 2;
      SELECT * FROM t WHERE k = 'a' AND n = 1;
      SELECT k, COUNT(*), SUM(d), MAX(ts) FROM t WHERE x > 0 GROUP BY k ORDER BY 2 DESC LIMIT 5;
      SELECT UPPER(a.k), b.x FROM t a JOIN t b ON a.n = b.n WHERE a.k LIKE 'a%';
      WITH w AS (SELECT k, RANK() OVER (ORDER BY x) AS r FROM t) SELECT k FROM w WHERE r IN (SELECT n FROM t)
        UNION SELECT CASE WHEN x > 1 THEN CAST(n AS VARCHAR) END FROM t;
      DELETE FROM t WHERE n > 1;
      \\describe t""";

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Path rows = Files.writeString(folder.resolve("t.csv"), "k,n,d,x,ts\na,1,0.5,1,2025-01-01\n");
    rehearse("jdbc:bennu:file:" + folder.resolve("embedded"), rows);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (Database database = Engine.open(folder.resolve("served"));
        StorageServer server = StorageServer.start(database, new InetSocketAddress(loopback, 0))) {
      rehearse("jdbc:bennu://localhost:" + server.port(), rows);
    }
    System.exit(0);
  }

  private static void rehearse(String url, Path rows) {
    bennu("sql", url, "-e", SCHEMA);
    bennu("load", url, "t", rows.toString());
    for (Format format : Format.values()) {
      bennu("sql", url, "--format", format.name(), "-e", WORK);
    }
    bennu("export", url, "t", "-");
  }

  private static void bennu(String... args) {
    int status = Main.run(InputStream.nullInputStream(), System.out, System.err, args);
    if (status != 0) {
      System.exit(status);
    }
  }
}
