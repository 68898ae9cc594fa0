package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.cli.secure.Listening;
import io.bennu.cli.secure.TlsFolder;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SecureCommandTest {
  @TempDir
  Path dir;

  private Path data;
  private Path certificate;
  private Path key;
  private String password;

  @BeforeEach
  void prepare() throws IOException {
    data = dir.resolve("data");
    certificate = data.resolve("tls/certificate.pem");
    key = data.resolve("tls/key.pem");
    password = "--password-file=" + Files.writeString(dir.resolve("password"), "it's secret\n");
  }

  @Test
  void oneCommandMakesAnAdminAndTls() throws IOException {
    assertThat(secure("--host=DB.example.,198.51.100.7", "--host=[2001:db8::1]").output())
        .contains(
            "Made the user admin", "db.example, 198.51.100.7, 2001:db8:0:0:0:0:0:1, localhost");

    TlsFolder folder = new TlsFolder(data);
    assertThat(folder.listening(new InetSocketAddress(0)).storageUrl(1))
        .isEqualTo("jdbc:bennu://db.example:1;serverCertificate=" + certificate);
    Listening listening = folder.listening(Endpoint.loopback(0).address());
    try (Database database = Engine.open(data);
        StorageServer server = StorageServer.start(database, listening.endpoint())) {
      String url = listening.storageUrl(server.port());
      assertThat(Run.bennu("sql", url, "--user=admin", password, "-e", "SHOW USERS")
              .output())
          .containsPattern("admin +\\| true");
      assertThat(secure("--replace").error()).contains("in use");
    }
  }

  @Test
  void whatExistsIsKeptUnlessItIsToBeReplaced() throws IOException {
    secure("--host=a.example").output();
    String first = Files.readString(certificate);

    assertThat(secure("--host=a.example").output()).contains("Kept the database's users");
    assertThat(secure("--user=ADMIN").output()).contains("Kept the user ADMIN");
    assertThat(secure("--user=b\"ob").output()).contains("Made the user b\"ob");
    assertThat(secure("--host=b.example").error()).contains("Add --replace");
    assertThat(certificate).content(UTF_8).isEqualTo(first);
    assertThat(secure("--replace").output()).contains("Wrote", "for a.example, localhost");
    assertThat(certificate).content(UTF_8).isNotEqualTo(first);
  }

  @Test
  void yourOwnPairIsTakenOnlyIfItIsOne() throws IOException {
    secure("--host=a.example").output();
    Path own = Files.copy(certificate, dir.resolve("own.crt"));
    Path ownKey = Files.copy(key, dir.resolve("own.key"));
    secure("--replace").output();
    String second = Files.readString(certificate);

    assertThat(secure("--certificate=" + own, "--key=" + ownKey).error()).contains("--replace");
    assertThat(secure("--replace", "--certificate=" + own, "--key=" + key).error())
        .contains("not the key");
    assertThat(certificate).content(UTF_8).isEqualTo(second);
    secure("--replace", "--certificate=" + own, "--key=" + ownKey).output();
    assertThat(certificate).hasSameTextualContentAs(own);
  }

  @Test
  void badInputSetsUpNothing() throws IOException {
    for (String option : new String[] {"--host=0.0.0.0", "--host=a:1", "--host=1.2.3", "--key=k"}) {
      assertThat(secure(option).status()).as(option).isEqualTo(2);
    }
    assertThat(secure("--host=a", "--user=a:b").error()).contains("name");
    Files.writeString(dir.resolve("password"), "\n");
    assertThat(secure("--host=a").error()).contains("must be the password");

    assertThat(data.resolve("tls")).doesNotExist();
    assertThat(Run.bennu("sql", "jdbc:bennu:file:" + data, "-e", "SHOW USERS").output())
        .contains("(0 rows)");
  }

  @Test
  void theServerNeedsBothToListenOnANetwork() {
    assertThat(server().error()).contains("has no TLS", "bennu secure");
    assertThat(data).doesNotExist();

    secure("--host=a").output();
    Run.bennu("sql", "jdbc:bennu:file:" + data, "-e", "DROP USER admin").output();
    assertThat(server().error()).contains("has no users", "bennu secure");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theKeyIsItsOwnersAloneAndNoServerStartsWithoutIt() throws IOException {
    secure("--host=3f2a9c").output();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");

    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(server().error()).contains("key.pem", "chmod 600");
    Files.delete(key);
    assertThat(server("--listen=127.0.0.1").error()).contains("key.pem (there is no such file");
  }

  private Run secure(String... options) {
    return Run.bennu(List.of("secure", "--data=" + data, password), options);
  }

  private Run server() {
    return server("--listen=0.0.0.0");
  }

  private Run server(String listen) {
    return Run.bennu("server", "--data=" + data, "--port=0", listen);
  }
}
