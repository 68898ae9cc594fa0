package io.bennu.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Named;

/** {@code bennu server} in a JVM of its own, on a free port. */
final class ServerProcess implements AutoCloseable {
  private static final String ZONE = "Pacific/Chatham";

  private final Process process;
  private final Path errors;
  private final String url;
  private final String thinUrl;

  /** Returns once the server is ready, or has ended. */
  ServerProcess(Path folder) throws IOException {
    // Temporary files go in the test's folder, since a killed JVM cannot delete them.
    Path scratch = Files.createTempDirectory(folder, "scratch");
    errors = scratch.resolve("errors");
    process = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            "-XX:TieredStopAtLevel=1",
            "-Xmx512m",
            "-Duser.timezone=" + ZONE,
            "-Djava.io.tmpdir=" + scratch,
            "io.bennu.cli.Main",
            "server",
            "--data",
            folder.resolve("data").toString(),
            "--port",
            "0",
            "--avatica-port",
            "0")
        .redirectError(errors.toFile())
        .start();
    url = nextUrl();
    thinUrl = nextUrl();
  }

  private String nextUrl() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    return line == null ? null : line.substring(line.indexOf("jdbc:"));
  }

  /** The thin driver, with its server in a zone that no test's client is in. */
  static Stream<Named<TestDatabase>> thinInAnotherZone() throws IOException {
    Path folder = Files.createTempDirectory("bennu-test");
    ServerProcess server = new ServerProcess(folder);
    assertThat(server.thinUrl).as(server.errors()).isNotNull();
    return Stream.of(Named.of("AVATICA in " + ZONE, new TestDatabase(server.thinUrl, () -> {
      server.close();
      PathUtils.deleteDirectory(folder);
    })));
  }

  Connection connect() throws SQLException, IOException {
    assertThat(url).as(errors()).isNotNull();
    return DriverManager.getConnection(url);
  }

  String errors() throws IOException {
    return Files.readString(errors);
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.toHandle().destroy();
  }

  /** Sends SIGKILL. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  int exitStatus() throws InterruptedException {
    assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("the server has ended").isTrue();
    return process.exitValue();
  }

  @Override
  public void close() {
    kill();
  }
}
