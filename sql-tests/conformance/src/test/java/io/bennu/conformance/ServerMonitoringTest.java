package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.activity.Sessions;
import io.bennu.cli.monitor.MonitorPages;
import io.bennu.cli.monitor.ServerLog;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.net.Endpoint;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a server shows its operator, and what it shows each user. Every statement counts as slow.
 */
@Timeout(60)
class ServerMonitoringTest {
  private static final String LINE = "\\d{4}-\\d\\d-\\d\\dT[\\d:.]{12}Z (INFO |WARN |ERROR) \\S.*";

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final StringWriter logged = new StringWriter();
  private Path folder;
  private String url;
  private String http;
  private Connection first;

  @BeforeEach
  void serve(@TempDir Path parent) throws Exception {
    folder = parent.resolve("data");
    Endpoint any = Endpoint.loopback(0);
    ServerLog log = keep(new ServerLog(new PrintWriter(logged)));
    Engine engine = keep(Engine.open(folder));
    engine.monitor().sessions().setListener(log);
    engine.monitor().sessions().setSlowFrom(Duration.ZERO);
    MonitorPages pages = keep(new MonitorPages(engine.monitor(), folder));
    url = "jdbc:bennu://127.0.0.1:" + keep(StorageServer.start(engine, any)).port();
    http = keep(ConsoleServer.start(engine, any, pages.byPath())).url();
    first = keep(DriverManager.getConnection(url));
  }

  private <T extends AutoCloseable> T keep(T resource) {
    opened.push(resource);
    return resource;
  }

  @AfterEach
  void stop() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private Connection as(String user, String properties) throws SQLException {
    return keep(DriverManager.getConnection(url + ";" + properties, user, user + "-secret"));
  }

  private void createUsers() throws SQLException {
    run(
        first,
        "CREATE USER root PASSWORD 'root-secret' ADMIN",
        "CREATE USER ann PASSWORD 'ann-secret'",
        "CREATE USER bob PASSWORD 'bob-secret' TENANT 'acme'");
  }

  private HttpResponse<String> get(String path, String credentials) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(http + path));
    if (!credentials.isEmpty()) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static double value(String metrics, String series) {
    return metrics
        .lines()
        .filter(line -> line.startsWith(series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length() + 1)))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no series " + series));
  }

  @Test
  void metricsCountWhatClientsDo() throws Exception {
    run(
        first,
        "CREATE TABLE secret_name (k INTEGER PRIMARY KEY, v VARCHAR)",
        "UPSERT INTO secret_name VALUES (1, 'a')",
        "UPSERT INTO secret_name VALUES (2, 'b')",
        "COMPACT TABLE secret_name");
    fails("42601", () -> run(first, "SELEKT"));
    fails("23505", () -> run(first, "INSERT INTO secret_name VALUES (1, 'c')"));
    first.setAutoCommit(false);
    first.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    rows(first, "SELECT * FROM secret_name");

    String metrics = Eventually.get(
        () -> get("/metrics", "").body(), body -> value(body, "bennu_statements_running") == 0);

    assertThat(value(metrics, "bennu_sessions")).isEqualTo(1);
    assertThat(value(metrics, "bennu_transactions")).isEqualTo(1);
    assertThat(value(metrics, "bennu_snapshots_open")).isEqualTo(1);
    assertThat(value(metrics, "bennu_statements_seconds_count")).isEqualTo(6);
    assertThat(value(metrics, "bennu_statement_errors_total{sqlstate=\"42601\"}"))
        .isEqualTo(1);
    assertThat(value(metrics, "bennu_statement_errors_total{sqlstate=\"23505\"}"))
        .isEqualTo(1);
    assertThat(value(metrics, "bennu_commit_seconds_count")).isEqualTo(2);
    assertThat(value(metrics, "bennu_log_fsync_seconds_count")).isGreaterThanOrEqualTo(2);
    assertThat(value(metrics, "bennu_compaction_seconds_count")).isPositive();
    assertThat(value(metrics, "bennu_cache_bytes")).isPositive();
    assertThat(value(metrics, "bennu_disk_free_bytes")).isPositive();
    assertThat(value(metrics, "bennu_healthy")).isEqualTo(1);
    assertThat(metrics).contains("jvm_memory_used_bytes").doesNotContainIgnoringCase("secret_name");
  }

  @Test
  void theManualListsEveryMetric() throws Exception {
    List<String> served = Pattern.compile("^# TYPE (bennu_\\w+)", Pattern.MULTILINE)
        .matcher(get("/metrics", "").body())
        .results()
        .map(type -> type.group(1))
        .filter(name -> !name.endsWith("_max"))
        .toList();
    assertThat(Pattern.compile("`(bennu_\\w+)[`{]")
            .matcher(Files.readString(DocsTest.ROOT.resolve("docs/monitoring.md")))
            .results()
            .map(name -> name.group(1))
            .distinct())
        .containsExactlyInAnyOrderElementsOf(served);
  }

  @Test
  void metricsNeedALoginWithoutATenantAndHealthNeedsNone() throws Exception {
    createUsers();
    assertThat(get("/health", ""))
        .extracting(HttpResponse::statusCode, HttpResponse::body)
        .containsExactly(200, "OK\n");
    assertThat(get("/metrics", "").headers().firstValue("WWW-Authenticate")).isPresent();
    assertThat(get("/metrics", "ann:wrong").statusCode()).isEqualTo(401);
    assertThat(get("/metrics", "bob:bob-secret").statusCode()).isEqualTo(403);
    assertThat(value(get("/metrics", "ann:ann-secret").body(), "bennu_logins_failed_total"))
        .isEqualTo(1);
  }

  /** The system reports no free space for a folder that is not there. */
  @Test
  void healthFailsWhileTheDiskHasNoRoom() throws Exception {
    Path away = Files.move(folder, folder.resolveSibling("away"));
    HttpResponse<String> full = get("/health", "");
    String metrics = get("/metrics", "").body();
    Files.move(away, folder);

    assertThat(full)
        .extracting(HttpResponse::statusCode, HttpResponse::body)
        .containsExactly(503, "The disk is full.\n");
    assertThat(value(metrics, "bennu_healthy")).isZero();
    assertThat(get("/health", "").statusCode()).isEqualTo(200);
    assertThat(logged.toString().lines())
        .satisfiesExactly(
            line -> assertThat(line).matches(LINE).contains("is full"),
            line -> assertThat(line).endsWith("has room again."));
  }

  /** The first commit creates the log's first file, and finds no folder for it. */
  @Test
  void healthFailsWhileTheLogCannotBeWritten() throws Exception {
    run(first, "CREATE TABLE t (k INTEGER PRIMARY KEY)");
    Path away = Files.move(folder.resolve("commits"), folder.resolveSibling("away"));
    fails("08007", () -> run(first, "UPSERT INTO t VALUES (1)"));
    fails("58030", () -> run(first, "UPSERT INTO t VALUES (2)"));

    assertThat(get("/health", ""))
        .extracting(HttpResponse::statusCode, HttpResponse::body)
        .containsExactly(503, "The log cannot be written.\n");
    assertThat(value(get("/metrics", "").body(), "bennu_healthy")).isZero();
    assertThat(rows(first, "SELECT k FROM t")).isEmpty();

    Files.move(away, folder.resolve("commits"));
    assertThat(get("/health", "").statusCode()).isEqualTo(200);
    assertThat(rows(first, "SELECT k FROM t")).hasSize(1);
  }

  @Test
  void damageThatAStatementMeetsIsLogged() throws Exception {
    run(
        first,
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)",
        "UPSERT INTO t VALUES (1, 'heron')",
        "COMPACT TABLE t");
    stop();
    try (Stream<Path> files = Files.list(folder.resolve("pages"))) {
      for (Path file : files.toList()) {
        String damaged = Files.readString(file, ISO_8859_1).replace("heron", "egret");
        Files.writeString(file, damaged, ISO_8859_1);
      }
    }
    serve(folder.getParent());

    fails("XX001", () -> rows(first, "SELECT * FROM t"));
    first.isValid(0);
    assertThat(logged.toString()).contains("ERROR A statement failed with XX001: ");
  }

  @Test
  void userSeesAndStopsOnlyTheirOwn() throws Exception {
    createUsers();
    Connection ann = as("ann", "");
    Connection annAgain = as("ann", "ApplicationName=again");
    Connection bob = as("bob", "");
    Connection rootAsTenant = as("root", "TenantId=acme");
    String users = "SELECT DISTINCT user_name FROM system.%s ORDER BY 1";
    for (Connection each : List.of(annAgain, bob, rootAsTenant)) {
      rows(each, users.formatted("sessions"));
      each.isValid(0);
    }

    for (String view : List.of("sessions", "slow_queries")) {
      assertThat(rows(annAgain, users.formatted(view))).containsExactly("ANN");
      assertThat(rows(bob, users.formatted(view))).containsExactly("BOB");
      assertThat(rows(rootAsTenant, users.formatted(view))).containsExactly("BOB", "ROOT");
      assertThat(rows(first, users.formatted(view))).contains("ANN", "BOB", "ROOT");
    }
    String own = "SELECT session_id FROM system.sessions WHERE is_current";
    fails("42704", () -> run(ann, "CANCEL SESSION " + rows(bob, own).get(0)));
    run(ann, "CANCEL SESSION " + rows(annAgain, own).get(0));
    run(first, "CANCEL SESSION " + rows(bob, own).get(0));
    assertThat(List.of(ann.isValid(0), annAgain.isValid(0), bob.isValid(0)))
        .containsExactly(true, false, false);

    rows(ann, "SELECT 'of the first Ann'");
    run(first, "DROP USER ann", "CREATE USER ann PASSWORD 'ann-secret'");
    assertThat(rows(as("ann", ""), "SELECT sql_text FROM system.slow_queries")).isEmpty();
  }

  @Test
  void noPasswordIsShownOrLogged() throws Exception {
    createUsers();
    try (PreparedStatement alter = first.prepareStatement("ALTER USER ann PASSWORD ?")) {
      Sql.bind(alter, "bound-secret").execute();
    }
    try (Statement batch = first.createStatement()) {
      batch.addBatch("/* x */ alter user ann identified by 'batch-secret'");
      batch.addBatch("CREATE USER " + "/**/".repeat(494) + " c PASSWORD 'cut-secret-is-long'");
      batch.executeBatch();
    }
    run(first, "CREATE USER " + "/**/".repeat(491) + " d PASSWORD 'cut-secret-is-long'");
    fails("42601", () -> run(first, "CREATE USER e PASWORD 'typo-secret'"));
    fails("28000", () -> DriverManager.getConnection(url, "swapped-secret", "ann"));
    fails("28000", () -> DriverManager.getConnection(url, "ann", "wrong-secret"));

    List<String> shown = rows(first, "SELECT sql_text FROM system.slow_queries");
    assertThat(shown).contains("CREATE USER ann PASSWORD ***", "ALTER USER ann PASSWORD ?");
    assertThat(String.join("\n", shown) + logged).doesNotContain("secret", "cut-s");
    assertThat(logged.toString())
        .contains(
            "WARN  Refused a log-in from 127.0.0.1 as an unknown user.\n",
            "WARN  Refused a log-in from 127.0.0.1: user=\"ann\"\n");
  }

  @Test
  void textsForgeNoLineAndAFloodIsCutShort() throws Exception {
    String forged = "\n2020-01-01T00:00:00.000Z ERROR forged\r\u2028\u001b[2J\" sql=\"";
    first.setClientInfo("ApplicationName", forged);
    run(first, "CREATE TABLE t (k VARCHAR PRIMARY KEY) -- " + forged.replaceAll("[\r\n]", ""));
    for (int i = 0; i < Sessions.SLOW_QUERIES_KEPT + 10; i++) {
      rows(first, "SELECT k FROM t WHERE k = '" + i + forged + "'");
    }
    assertThat(rows(first, "SELECT COUNT(*) FROM system.slow_queries"))
        .containsExactly("" + Sessions.SLOW_QUERIES_KEPT);
    stop();

    List<String> lines = List.of(logged.toString().split("\\R"));
    assertThat(lines).hasSize(31).allMatch(line -> line.matches(LINE));
    assertThat(lines).noneMatch(line -> line.startsWith("2020") || line.contains("\u001b"));
    assertThat(lines.get(0)).contains("Slow statement: ms=", "\\\" sql=\\\"");
    assertThat(lines.get(30)).endsWith("Left out 482 more lines of io.bennu.slow.");
  }

  @Test
  void storageIsShownOnlyToThoseWhoMayReadIt() throws Exception {
    createUsers();
    run(
        first,
        "CREATE TABLE t (k INTEGER PRIMARY KEY, open.v INTEGER, shut.w INTEGER)",
        "CREATE INDEX by_w ON t (w)",
        "CREATE TABLE hidden (k INTEGER PRIMARY KEY, v INTEGER)",
        "CREATE VIEW shown AS SELECT * FROM hidden WHERE v > 0",
        "CREATE TABLE shared (t VARCHAR, k INTEGER, v INTEGER, PRIMARY KEY (t, k)) MULTI_TENANT = true",
        "UPSERT INTO hidden VALUES (1, 0)",
        "GRANT SELECT ON FAMILY t.open TO ann",
        "GRANT SELECT ON shown TO ann",
        "GRANT SELECT ON shared TO bob");
    Connection ann = as("ann", "");

    assertThat(rows(ann, "SELECT table_name, index_name, column_family FROM system.storage"))
        .containsExactly("T | NULL | OPEN");
    assertThat(rows(ann, "SELECT table_name, index_name, disk_bytes FROM system.tablets"))
        .containsExactly("T | NULL | NULL");
    assertThat(rows(ann, "EXPLAIN ANALYZE SELECT * FROM shown WHERE k = 1"))
        .noneMatch(line -> line.contains("1 row"))
        .anyMatch(line -> line.startsWith("TOTAL 0 rows"));
    assertThat(rows(ann, "EXPLAIN ANALYZE SELECT v FROM t"))
        .anyMatch(line -> line.contains("(0 rows"));
    for (String view : List.of("storage", "tablets")) {
      assertThat(rows(as("bob", ""), "SELECT * FROM system." + view)).isEmpty();
      assertThat(
              rows(as("root", "TenantId=acme"), "SELECT DISTINCT table_name FROM system." + view))
          .containsExactlyInAnyOrder("HIDDEN", "T");
    }
  }
}
