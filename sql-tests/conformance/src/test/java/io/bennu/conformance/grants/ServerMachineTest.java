package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.bennu.api.Database;
import io.bennu.avatica.AvaticaServer;
import io.bennu.engine.Engine;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No client, not even an admin, has a server load a class, read a file or open a database. */
class ServerMachineTest {
  private static final AtomicBoolean LOADED = new AtomicBoolean();

  /** Only ever named in text, so that nothing but the server could load it. */
  private static final String TRIPWIRE = ServerMachineTest.class.getName() + "$Tripwire";

  public static final class Tripwire {
    static {
      LOADED.set(true);
    }

    private Tripwire() {}

    public static long one() {
      return 1;
    }
  }

  @AfterEach
  void nothingWasLoaded() {
    assertThat(LOADED).isFalse();
  }

  private static void sql(Entrance in, String sql) throws SQLException {
    if (in.console != null) {
      in.console.sql(sql);
    } else {
      try (Statement statement = in.ann.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"THIN", "STOCK", "CONSOLE"})
  void sqlThatRunsInTheServerReachesNoClassOrFile(Door door, @TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("secret.json"), "{\"a\": 1}");
    String function = "FUNCTION %s() RETURNS BIGINT AS '" + TRIPWIRE + ".one'";
    try (Entrance in = new Entrance(door)) {
      run(
          in.root,
          "ALTER USER ann ADMIN",
          "CREATE " + function.formatted("f"),
          "CREATE VIEW v AS SELECT f() n",
          "CREATE TABLE t (k INTEGER PRIMARY KEY, n BIGINT DEFAULT f())");
      for (String sql : List.of(
          "CREATE " + function.formatted("g"),
          "SELECT f()",
          "SELECT * FROM v",
          "UPSERT INTO t (k) VALUES (1)")) {
        fails("42501", () -> sql(in, sql));
      }
      sql(in, "SELECT * FROM INFORMATION_SCHEMA.COLUMNS");
      // What Calcite's libraries, Phoenix and other databases offer for reaching a file.
      for (String sql : List.of(
          "SELECT FILE_READ('%s')",
          "SELECT LOAD_FILE('%s')",
          "SELECT EXTRACTVALUE('%s', '/a')",
          "SELECT XMLTRANSFORM('%s', 'x')",
          "SELECT EXISTSNODE('%s', '/a')",
          "SELECT * FROM TABLE(CSVREAD('%s'))",
          "SELECT * FROM \"%s\"",
          "CREATE FUNCTION h() RETURNS BIGINT AS 'a.B' USING JAR '%s'",
          "ADD JARS '%s'",
          "COPY t FROM '%s'")) {
        SQLException failure =
            catchThrowableOfType(SQLException.class, () -> sql(in, sql.formatted(file)));
        assertThat(failure.getSQLState()).as(sql).startsWith("42");
      }
      for (Object address : List.of(file, file.toUri())) {
        fails("22032", () -> sql(in, "SELECT JSON_VALUE('" + address + "', '$.a')"));
      }
    }
  }

  @Test
  void aViewThatTheStoreRunsCallsNoJava() throws Exception {
    try (Entrance in = new Entrance(Door.SERVER)) {
      run(
          in.root,
          "CREATE FUNCTION f(INTEGER) RETURNS BIGINT AS 'java.lang.Math.abs'",
          "CREATE TABLE t (k INTEGER PRIMARY KEY)",
          "CREATE VIEW v AS SELECT f(k) n FROM t",
          "GRANT SELECT ON v TO ann");
      fails("42501", () -> rows(in.ann, "SELECT * FROM v"));
    }
  }

  /** The names are those that Avatica's own server, Calcite and this driver's client act on. */
  @Test
  void theServerActsOnNoPropertyThatNamesSomethingOfItsOwn(@TempDir Path folder) throws Exception {
    Path other = folder.resolve("other");
    Map<String, String> info = new TreeMap<>();
    Stream.of(
            "factory",
            "httpclient_factory",
            "httpclient_impl",
            "schemaFactory",
            "typeSystem",
            "parserFactory",
            "metaTableFactory",
            "driver")
        .forEach(name -> info.put(name, TRIPWIRE));
    Stream.of("model", "truststore", "keystore", "serverCertificate", "catalog", "database")
        .forEach(name -> info.put(name, other.toString()));
    info.put("url", "jdbc:bennu:file:" + other);
    info.put("schema", "\"x;url=jdbc:bennu:file:" + other + "\"");
    try (Database database = Engine.inMemory();
        AvaticaServer server = AvaticaServer.start(database, 0)) {
      String id = "connectionId";
      Map<String, Object> signature =
          Map.of("cursorFactory", Map.of("style", "RECORD", "clazz", TRIPWIRE));
      for (Map<String, ?> request : List.<Map<String, ?>>of(
          Map.of("request", "openConnection", id, "c", "info", info),
          Map.of("request", "createStatement", id, "c"),
          Map.of("request", "getTables", id, "c"))) {
        assertThat(post(server, request).statusCode()).as(request.toString()).isEqualTo(200);
      }
      post(
          server,
          Map.of(
              "request",
              "execute",
              "statementHandle",
              Map.of(id, "c", "id", 1, "signature", signature)));
      post(server, Map.of("request", TRIPWIRE));
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static HttpResponse<String> post(AvaticaServer server, Map<String, ?> body)
      throws Exception {
    HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port()))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(new ObjectMapper().writeValueAsString(body)))
        .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }
}
