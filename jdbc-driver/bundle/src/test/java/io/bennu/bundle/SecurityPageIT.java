package io.bennu.bundle;

import static io.bennu.bundle.Processes.CHECKOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands in docs/security.md with the jar, on a free port of this machine. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class SecurityPageIT {
  @TempDir
  Path dir;

  @Test
  void itsCommandsPutAServerOnTheNetwork() throws Exception {
    List<String> commands = Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(Files.readString(CHECKOUT.resolve("docs/security.md")))
        .results()
        .flatMap(block -> block.group(1).lines())
        .toList();
    assertThat(commands).hasSize(4);

    try (Processes processes = new Processes(dir)) {
      assertThat(Processes.output(start(processes, commands.get(0)), 0)).contains("Made the user");
      Process server = start(processes, commands.get(1) + " --port 0");
      String ready = server
          .inputReader(UTF_8)
          .lines()
          .filter(line -> line.startsWith("Bennu is ready at jdbc:bennu://db.example.com:"))
          .findFirst()
          .orElseThrow();
      String here = "127.0.0.1:" + ready.replaceFirst(".*:(\\d+);.*", "$1");
      Files.copy(dir.resolve("db/tls/certificate.pem"), dir.resolve("certificate.pem"));

      Process client = start(processes, commands.get(2).replace("db.example.com", here));
      assertThat(Processes.output(client, 0)).containsPattern("(?i)admin +\\| true");
      Processes.output(start(processes, commands.get(3)), 0);
      assertThat(dir.resolve("trust.p12")).exists();
    }
  }

  private static Process start(Processes processes, String command) throws IOException {
    return processes.start(
        "env",
        "BENNU_PASSWORD=a long one",
        "sh",
        "-c",
        command
            .replace("./bennu", "'" + Processes.JAVA + "' -jar '" + Processes.JAR + "'")
            .replace("keytool", "\"$JAVA_HOME/bin/keytool\""));
  }
}
