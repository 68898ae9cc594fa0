package io.bennu.bundle;

import static io.bennu.bundle.Processes.CHECKOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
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

/** Runs the jar as docs/operations.md and its unit do, in a folder and on ports of the test's. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
class OperationsPageIT {
  private static final String PASSWORD = "a long one";

  @TempDir
  Path dir;

  private static List<String> javaCommands(String file) throws IOException {
    return Pattern.compile("(?m)java ((?:-Xmx\\w+ )?-jar .*)$")
        .matcher(Files.readString(CHECKOUT.resolve("docs").resolve(file)))
        .results()
        .map(line -> line.group(1))
        .toList();
  }

  private Process start(Processes processes, String arguments) throws IOException {
    return processes.start(
        "env",
        "BENNU_PASSWORD=" + PASSWORD,
        "sh",
        "-c",
        "exec '" + Processes.JAVA + "' -XX:TieredStopAtLevel=1 -Dbennu.test.passwordIterations=1 "
            + arguments
                .replace("/opt/bennu/bennu-jdbc.jar", "'" + Processes.JAR + "'")
                .replace("/var/lib/bennu", dir.toString())
                .replace("/var/backups/bennu", "backup"));
  }

  @Test
  void theServiceIsSetUpGetsANewPasswordIsBackedUpAndStops() throws Exception {
    List<String> commands = javaCommands("operations.md");
    assertThat(commands).hasSize(3);
    try (Processes processes = new Processes(dir)) {
      Processes.output(start(processes, commands.get(0)), 0);

      Process shell = start(processes, commands.get(1));
      try (Writer typed = shell.outputWriter(UTF_8)) {
        typed.write("ALTER USER admin PASSWORD 'another long one';\n");
      }
      Processes.output(shell, 0);
      Files.writeString(dir.resolve("password"), "another long one\n");

      String unit = javaCommands("bennu.service").get(0);
      Process server = start(processes, unit.replaceAll("port \\d+", "port 0"));
      String port = server
          .inputReader(UTF_8)
          .lines()
          .filter(line -> line.startsWith("Bennu is ready"))
          .findFirst()
          .orElseThrow()
          .replaceFirst(".*:(\\d+);.*", "$1");
      Processes.output(start(processes, commands.get(2).replace("7477", port)), 0);
      assertThat(dir.resolve("backup")).isNotEmptyDirectory();

      server.toHandle().destroy();
      assertThat(server.waitFor()).isZero();
    }
  }
}
