package io.bennu.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
  private static final String PASSWORD = " sécret; ";

  @TempDir
  Path dir;

  @Test
  void everyCommandThatConnectsLogsIn() throws IOException {
    String file = passwordIn(PASSWORD.getBytes(UTF_8));
    String rows = Files.writeString(dir.resolve("rows.csv"), "k\n1\n").toString();
    try (Database database = Engine.open(dir.resolve("data"));
        StorageServer server = StorageServer.start(database, Endpoint.loopback(0))) {
      String url = withAnn("jdbc:bennu://127.0.0.1:" + server.port());
      for (List<String> command : List.of(
          List.of("sql", url, "-e", "CREATE TABLE t (k INTEGER PRIMARY KEY)"),
          List.of("load", url, "t", rows),
          List.of("export", url, "t", "-"),
          List.of("check", url),
          List.of("backup", url, dir.resolve("copy").toString()))) {
        assertThat(Run.bennu(command).error()).contains("Add --user", "28000");
        assertThat(Run.bennu(command, "--user=ann").error()).contains("needs a password");
        Run.bennu(command, "--user=ann", file).output();
      }
    }
  }

  @Test
  void aPasswordFileIsReadAsPeopleSaveIt() throws IOException {
    String url = withAnn("jdbc:bennu:mem:credentials");
    List<String> who = List.of("sql", url + "; USER = ann", "-e", "SELECT CURRENT_USER");
    for (byte[] saved : List.of(
        (PASSWORD + "\n").getBytes(UTF_8),
        ("\uFEFF" + PASSWORD + "\r\n\r\n").getBytes(UTF_8),
        (PASSWORD + "\r\n").getBytes(UTF_16))) {
      assertThat(Run.bennu(who, passwordIn(saved)).output()).contains("ANN");
    }
    assertThat(Run.bennu(who, passwordIn(PASSWORD.getBytes(ISO_8859_1))).error())
        .contains("as UTF-8");
    assertThat(Run.bennu(who, passwordIn(new byte[0])).error()).contains("first line");
    assertThat(Run.bennu(who, "--password-file=" + dir.resolve("none")).error()).contains("none");
    assertThat(Run.bennu(who, "--user=bob").error()).contains("different users");
    assertThat(Run.bennu("sql", url, passwordIn(new byte[1])).error()).contains("needs a user");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--password=hush",
        "--password",
        "-phush",
        "password=hush",
        "jdbc:bennu:mem:a; PASSWORD = hush",
        "jdbc:bennu:file:a?user=ann&password=hush",
        "jdbc:bennu://ann:hush@localhost",
        "jdbc:bennu:avatica:https://ann:hush@localhost",
        "https://ann:hush@localhost",
        "-eCREATE USER ann PASSWORD 'hush'",
        "SELECT 1; alter user ann password 'hush"
      })
  void aPasswordInTheArgumentsIsRefusedAndNotRepeated(String argument) {
    Run run = Run.bennu("sql", "jdbc:bennu:mem:arguments", "-e", "SELECT 1", argument, "hush");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("process list").doesNotContain("hush");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void aColumnCalledPasswordIsNoPassword() {
    assertThat(Run.bennu(
                "sql",
                "jdbc:bennu:mem:columns",
                "-e",
                "CREATE TABLE users (k INTEGER PRIMARY KEY, password VARCHAR)",
                "-e",
                "SELECT password FROM users WHERE password='a' OR k IN (1)")
            .output())
        .contains("(0 rows)");
  }

  private static String withAnn(String url) {
    byte[] create = ("CREATE USER ann PASSWORD '" + PASSWORD + "' ADMIN").getBytes(UTF_8);
    Run.withInput(create, "sql", url).output();
    return url;
  }

  private String passwordIn(byte[] saved) throws IOException {
    return "--password-file=" + Files.write(dir.resolve("password"), saved);
  }
}
