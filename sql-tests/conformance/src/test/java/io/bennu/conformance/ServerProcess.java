package io.bennu.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Named;

/** {@code bennu server} in a JVM of its own, on a free port. */
public final class ServerProcess implements AutoCloseable {
  private static final String ZONE = "Pacific/Chatham";

  private final Process process;
  private final Path errors;
  private final String url;
  private final String thinUrl;
  private final String httpUrl;

  ServerProcess(Path folder) throws IOException {
    this(folder, List.of("-XX:TieredStopAtLevel=1", "-Xmx512m"));
  }

  /** Returns once the server is ready, or has ended. */
  public ServerProcess(Path folder, List<String> jvmFlags) throws IOException {
    this(folder, jvmFlags, false);
  }

  public ServerProcess(Path folder, List<String> jvmFlags, boolean withHttpPort)
      throws IOException {
    Path scratch = Files.createTempDirectory(folder, "scratch");
    errors = scratch.resolve("errors");
    ProcessBuilder command = command(folder, scratch, jvmFlags);
    if (withHttpPort) {
      command.command().addAll(List.of("--http-port", "0"));
    }
    process = command.redirectError(errors.toFile()).start();
    url = nextUrl();
    thinUrl = nextUrl();
    httpUrl = withHttpPort ? nextUrl() : null;
  }

  private static ProcessBuilder command(Path folder, Path scratch, List<String> jvmFlags) {
    List<String> command = new ArrayList<>(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-cp",
        System.getProperty("java.class.path"),
        "-Duser.timezone=" + ZONE,
        // A killed JVM cannot delete its temporary files.
        "-Djava.io.tmpdir=" + scratch));
    command.addAll(jvmFlags);
    command.addAll(List.of("io.bennu.cli.Main", "server", "--data", data(folder).toString()));
    command.addAll(List.of("--port", "0", "--avatica-port", "0"));
    return new ProcessBuilder(command);
  }

  public static Path data(Path folder) {
    return folder.resolve("data");
  }

  /** Starts a server, and kills it after this time, whatever it has come to. */
  static void killWhileStarting(Path folder, List<String> jvmFlags, long millis)
      throws IOException, InterruptedException {
    Process starting = command(folder, Files.createTempDirectory(folder, "scratch"), jvmFlags)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
    Thread.sleep(millis);
    starting.destroyForcibly().waitFor();
  }

  private String nextUrl() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    return line == null ? null : line.substring(line.indexOf(" at ") + " at ".length());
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
    return DriverManager.getConnection(url());
  }

  public String url() throws IOException {
    assertThat(url).as(errors()).isNotNull();
    return url;
  }

  public String thinUrl() {
    return thinUrl;
  }

  public String httpUrl() {
    return httpUrl;
  }

  /** Asserts that {@code bennu check} finds nothing. */
  public void check(String... options) throws IOException {
    succeeds(Stream.concat(Stream.of("check", url()), Stream.of(options)).toArray(String[]::new));
  }

  /** Runs a command of {@code bennu} in this JVM. */
  public static void succeeds(String... arguments) {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    int status = Main.run(InputStream.nullInputStream(), said, said, arguments);
    assertThat(status).as(said.toString(UTF_8)).isZero();
  }

  public long pid() {
    return process.pid();
  }

  public String errors() throws IOException {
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
