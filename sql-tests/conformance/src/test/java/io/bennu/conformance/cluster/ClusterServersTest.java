package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cli.Main;
import io.bennu.cluster.wire.Ticket;
import io.bennu.conformance.ServerProcess;
import io.bennu.conformance.console.ConsoleClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bennu server} and {@code bennu secure} in front of a cluster. */
class ClusterServersTest {
  private static final String PASSWORD = "the root of it all";

  private final AtomicLong skipped = new AtomicLong();
  private final SimulatedDatabase database = new SimulatedDatabase(
      new SimulatedCluster(2, () -> System.currentTimeMillis() + skipped.get()));
  private final Deque<AutoCloseable> open = new ArrayDeque<>(List.of(database));

  @TempDir
  Path folder;

  private record Server(String url, String thinUrl, String httpUrl, ByteArrayOutputStream log) {
    /** The status and the body. */
    String get(String path) throws IOException {
      HttpURLConnection page =
          (HttpURLConnection) URI.create(httpUrl + path).toURL().openConnection();
      int status = page.getResponseCode();
      try (InputStream body = status == 200 ? page.getInputStream() : page.getErrorStream()) {
        return status + " " + new String(body.readAllBytes(), UTF_8).strip();
      }
    }
  }

  @AfterEach
  void close() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  private static String[] serverWith(String... options) {
    return Stream.concat(
            Stream.of("server", "--port", "0", "--avatica-port", "0", "--http-port", "0"),
            Stream.of(options))
        .toArray(String[]::new);
  }

  private Server start(String... options) throws InterruptedException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    Thread command =
        new Thread(() -> Main.run(InputStream.nullInputStream(), out, log, serverWith(options)));
    command.start();
    open.push(() -> {
      command.interrupt();
      command.join();
    });
    while (command.isAlive() && !out.toString(UTF_8).matches("(.*\n){3}")) {
      Thread.sleep(5);
    }
    List<String> urls =
        out.toString(UTF_8).lines().map(line -> line.replaceFirst(".* at ", "")).toList();
    assertThat(urls).as(log.toString(UTF_8)).hasSize(3);
    return new Server(urls.get(0), urls.get(1), urls.get(2), log);
  }

  private static String refusal(String... arguments) {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    assertThat(Main.run(InputStream.nullInputStream(), said, said, arguments)).isNotZero();
    return said.toString(UTF_8);
  }

  private Connection connect(String url, String user, String password) throws SQLException {
    Connection connection = DriverManager.getConnection(url, user, password);
    open.push(connection);
    return connection;
  }

  private String passwordFile() throws IOException {
    return Files.writeString(folder.resolve("password"), PASSWORD + "\r\n").toString();
  }

  private Connection addRoot() throws SQLException {
    Connection root = connect(database.url(), "", "");
    run(root, "CREATE USER root PASSWORD '" + PASSWORD + "' ADMIN");
    return root;
  }

  @Test
  void serversSeeEachOthersTablesUsersAndGrantsAtOnce() throws Exception {
    addRoot();
    Server one =
        start("--store", database.url(2), "--user", "root", "--password-file", passwordFile());
    Server two = start(database.url(3) + ";user=root", "--password-file", passwordFile());
    Connection root = connect(one.url, "root", PASSWORD);
    run(root, "CREATE TABLE t (k INTEGER PRIMARY KEY)", "CREATE USER ann PASSWORD 'a'");
    fails("28000", () -> connect(two.url, "", ""));
    Connection ann = connect(two.thinUrl, "ann", "a");
    fails("42501", () -> run(ann, "UPSERT INTO t VALUES (0)"));
    run(root, "GRANT ALL ON t TO ann", "ALTER TABLE t ADD v INTEGER DEFAULT 7");
    run(ann, "UPSERT INTO t (k) VALUES (1)");
    try (ConsoleClient console = new ConsoleClient(two.httpUrl, "ann", "a")) {
      assertThat(console.sql("SELECT v FROM t").toString()).contains("7");
    }
    PreparedStatement put =
        connect(two.url, "ann", "a").prepareStatement("UPSERT INTO t VALUES (?, 0)");
    run(root, "REVOKE UPSERT ON t FROM ann");
    for (int k = 2; k < 7; k++) {
      run(root, "ALTER USER ann ADMIN");
      bind(put, k).executeUpdate();
      run(root, "ALTER USER ann NO ADMIN");
      fails("42501", bind(put, -k)::executeUpdate);
    }
    assertThat(rows(root, "SELECT MIN(k), COUNT(*) FROM t")).containsExactly("1 | 6");
    assertThat(two.get("/metrics")).startsWith("401");
    assertThat(one.log.toString(UTF_8) + two.log.toString(UTF_8))
        .contains("Started on " + database.url(2))
        .doesNotContain(PASSWORD);
  }

  @Test
  void healthAndMetricsFollowTheCluster() throws Exception {
    Server server = start("--data", database.url(2));
    run(
        connect(server.url, "", ""),
        "CREATE TABLE t (k INTEGER PRIMARY KEY)",
        "UPSERT INTO t VALUES (1)");
    assertThat(server.get("/health")).isEqualTo("200 OK");
    assertThat(server.get("/metrics"))
        .contains("bennu_healthy 1", "bennu_commit_seconds_count 1")
        .doesNotContain("bennu_disk");
    database.client(2).cutOff();
    assertThat(server.get("/health")).isEqualTo("503 The cluster does not answer.");
    database.client(2).reconnect();
    assertThat(server.get("/health")).isEqualTo("200 OK");
    addRoot();
    skipped.addAndGet(2_000L * Ticket.LIFE_SECONDS);
    assertThat(server.get("/health")).startsWith("503").contains("Restart it");
  }

  @Test
  void aServerNeedsAnAdminAndSaysWhatElseIsWrong() throws Exception {
    run(addRoot(), "CREATE USER ann PASSWORD '" + PASSWORD + "'");
    String url = database.url(2);
    assertThat(refusal(serverWith(url))).contains("Add --user NAME");
    assertThat(refusal(serverWith(url, "--user", "ann", "--password-file", passwordFile())))
        .contains("not an admin");
    assertThat(refusal(serverWith(url + ";user=root;password=x"))).contains("process list");
    assertThat(refusal(serverWith(url + ";TenantId=acme"))).contains("cannot have TenantId");
    assertThat(refusal(serverWith(url, "--tls", folder.toString()))).contains("no certificate");
    assertThat(refusal(serverWith(url, "--data", folder.toString()))).contains("one database");
    assertThat(refusal(serverWith("--data", folder.toString(), "--user", "root")))
        .contains("only to a cluster");
    for (String other : List.of("mem:x", "//127.0.0.1:1", "avatica:http://127.0.0.1:1", "file:")) {
      assertThat(refusal(serverWith("jdbc:bennu:" + other))).contains("neither");
    }
    assertThat(refusal(serverWith("--store", "jdbc:phoenix:zk"))).contains("jdbc:bennu:hbase:");
    assertThat(refusal(serverWith())).contains("--data", "--store");
    assertThat(refusal("secure", url)).contains("--tls DIR");
  }

  @Test
  void secureNeedsNoFolderOfRowsAndCanRunOnEachMachine() throws Exception {
    String file = passwordFile();
    String tls = folder.resolve("tls").toString();
    String[] options = {"--store", database.url(), "--tls", tls, "--password-file", file};
    ServerProcess.succeeds(with("secure", options, "--host", "localhost"));
    ServerProcess.succeeds(with("secure", options, "--user", "admin"));
    Path second = Files.createDirectory(folder.resolve("second"));
    ServerProcess.succeeds(
        "secure", database.url(2), "--tls", second.toString(), "--host", "localhost");
    assertThat(second.resolve("certificate.pem")).exists();

    Server server =
        start(database.url(3), "--tls", tls, "--user", "admin", "--password-file", file);
    assertThat(server.httpUrl).startsWith("https://");
    assertThat(rows(connect(server.url, "admin", PASSWORD), "SELECT CURRENT_USER"))
        .containsExactly("admin");
  }

  private static String[] with(String command, String[] options, String... more) {
    return Stream.of(Stream.of(command), Stream.of(options), Stream.of(more))
        .flatMap(words -> words)
        .toArray(String[]::new);
  }
}
