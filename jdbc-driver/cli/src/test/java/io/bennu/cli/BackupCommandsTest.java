package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.AvaticaServer;
import io.bennu.cli.secure.Listening;
import io.bennu.cli.secure.TlsFolder;
import io.bennu.engine.Engine;
import io.bennu.engine.backup.Backup;
import io.bennu.jdbc.Stores;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code backup}, {@code restore} and {@code check}, on a folder and through a server. */
class BackupCommandsTest {
  @TempDir
  Path dir;

  private Path data;
  private String url;
  private String backup;
  private String restored;

  @BeforeEach
  void fill() {
    data = dir.resolve("data");
    url = "jdbc:bennu:file:" + data;
    backup = dir.resolve("my backup é").toString();
    restored = dir.resolve("far/away").toString();
    sql(url, "CREATE TABLE t (k INTEGER PRIMARY KEY); UPSERT INTO t VALUES (1); COMPACT TABLE t");
  }

  private static String sql(String url, String script, String... options) {
    String[] arguments = Stream.concat(Stream.of("sql", url, "--format=csv"), Stream.of(options))
        .toArray(String[]::new);
    return Run.withInput(script.getBytes(UTF_8), arguments).output();
  }

  private String restoredKeys() {
    assertThat(Run.bennu("restore", backup, restored).output()).contains("No damage found");
    return sql("jdbc:bennu:file:" + restored, "SELECT k FROM t ORDER BY k");
  }

  @Test
  void onlyAnAdminCanBackUpOrCheckASecureServer() throws IOException {
    String password = "--password-file=" + Files.writeString(dir.resolve("password"), "secret");
    Run.bennu("secure", "--data", data.toString(), "--host=localhost", password).output();
    sql(url, "CREATE USER ann PASSWORD 'secret'; GRANT ALL ON DEFAULT SCHEMA TO ann");
    Listening listening = new TlsFolder(data).listening(Endpoint.loopback(0).address());
    try (Database database = Engine.open(data);
        StorageServer server = StorageServer.start(database, listening.endpoint())) {
      String remote = listening.storageUrl(server.port());
      sql(remote, "UPSERT INTO t VALUES (2)", "--user=ann", password);
      for (String refused : List.of(";user=ann", ";user=admin;TenantId=acme")) {
        assertThat(Run.bennu("backup", remote + refused, backup, password).error())
            .contains("Only an admin", "42501");
        assertThat(Run.bennu("check", remote + refused, password).error()).contains("42501");
      }
      assertThat(Path.of(backup)).doesNotExist();
      assertThat(Run.bennu("backup", url, backup).error()).contains("55006");

      Run.bennu("backup", remote, backup, "--user=admin", password).output();
      assertThat(Run.bennu("check", remote, "--user=admin", password).output())
          .startsWith("No damage found in 1 table, 0 indexes, 2 rows");
    }
    assertThat(restoredKeys()).isEqualToNormalizingNewlines("K\n1\n2\n");
    assertThat(sql("jdbc:bennu:file:" + restored, "SELECT CURRENT_USER", "--user=ann", password))
        .containsIgnoringCase("ann");
  }

  @Test
  void aServerThatStopsLeavesTheEarlierBackup() throws SQLException {
    Run.bennu("backup", url, backup).output();
    try (Database database = Engine.open(data);
        StorageServer server = StorageServer.start(database, Endpoint.loopback(0));
        Connection connection = Connections.open("jdbc:bennu://127.0.0.1:" + server.port())) {
      connection.createStatement().execute("UPSERT INTO t VALUES (2)");
      assertThatThrownBy(() ->
              Backup.run(Stores.of(connection), Path.of(backup), (done, all) -> server.close()))
          .isInstanceOfSatisfying(
              BennuException.class, e -> assertThat(e.error()).isEqualTo(SqlError.CONNECTION_LOST));
    }
    assertThat(restoredKeys()).isEqualToNormalizingNewlines("K\n1\n");
  }

  @Test
  void aWrongUrlCreatesNothing() throws IOException {
    Path missing = dir.resolve("mistyped");
    assertThat(Run.bennu("backup", "jdbc:bennu:file:" + missing, backup).error())
        .contains("There is no database");
    assertThat(Run.bennu("check", "jdbc:bennu:file:" + missing).error()).contains("08001");
    assertThat(Run.bennu("backup", data.toString(), backup).error()).contains("not a Bennu URL");
    assertThat(Run.bennu("check", data.toString()).error()).contains(url);
    try (Database database = Engine.open(data);
        AvaticaServer server = AvaticaServer.start(database, 0)) {
      String thin = "jdbc:bennu:avatica:http://127.0.0.1:" + server.port();
      assertThat(Run.bennu("backup", thin, backup).error()).contains("Use the storage port");
    }
    assertThat(dir.toFile().list()).containsExactly("data");

    Run.bennu("backup", url, backup).output();
    assertThat(Run.bennu("check", "jdbc:bennu:file:" + backup).error()).contains("is a backup");
  }

  @Test
  void damageIsListedAndFailsTheCommand() throws IOException {
    Run.bennu("backup", url, backup).output();
    Path pack = damageLastByte(Path.of(backup, "000000001.pack"));
    Run ofBackup = Run.bennu("check", backup);
    assertThat(ofBackup.out()).startsWith(pack + " is damaged");
    assertThat(ofBackup.error()).contains("1 problem", "XX001");
    assertThat(Run.bennu("restore", backup, restored).error()).contains(pack + " is damaged");
    assertThat(Run.bennu("backup", url, backup).err()).contains("had 1 damaged piece");

    Path pages = damageLastByte(data.resolve("pages").toFile().listFiles()[0].toPath());
    Run ofDatabase = Run.bennu("check", url);
    assertThat(ofDatabase.out()).startsWith("Table T").contains(pages.toString());
    assertThat(ofDatabase.error()).contains("1 problem", "XX001");
  }

  private static Path damageLastByte(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 1] ^= 1;
    return Files.write(file, bytes);
  }
}
