package io.bennu.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real jar, in JVMs of its own and in the C locale. */
@Timeout(value = 180, threadMode = ThreadMode.SEPARATE_THREAD)
class BundleIT {
  private static final String JAR = System.getProperty("bundle.jar");
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";

  private final List<Process> started = new ArrayList<>();

  @TempDir
  Path dir;

  @AfterEach
  void stopProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void onlyTheStandInsAreVisible() throws IOException {
    try (ZipFile jar = new ZipFile(JAR)) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .filteredOn(name -> name.endsWith(".class") && !name.startsWith("BENNU-INF/"))
          .containsExactlyInAnyOrder(
              "io/bennu/bundle/PrivateClasses.class",
              "io/bennu/cli/Main.class",
              "io/bennu/jdbc/BennuDataSource.class",
              "io/bennu/jdbc/BennuDriver.class");
    }
  }

  @Test
  void anApplicationFindsTheDriverAndHearsNothingElse() throws Exception {
    Process application =
        start(JAVA, "-cp", classpath(), Application.class.getName(), "jdbc:bennu:file:data");

    assertThat(output(application, 0))
        .isEqualTo("Grey Heron\nsame context: true\nio.bennu.jdbc.BennuDriver\n");
  }

  @Test
  void aPoolCanNameTheDriverAndKeepsItsOwnLibraries() throws Exception {
    String logger = "org.slf4j.Logger";
    String classpath = classpath(
        HikariDataSource.class,
        Class.forName(logger),
        Class.forName("org.slf4j.nop.NOPServiceProvider"));
    Process application = start(
        JAVA, "-cp", classpath, PooledApplication.class.getName(), "jdbc:bennu:mem:a", logger);

    assertThat(output(application, 0)).isEqualTo("Grey Heron\nshared: false\n");
  }

  @Test
  void theScriptRunsAServerThatStopsCleanlyAndKeepsItsData() throws Exception {
    Path script = Files.createSymbolicLink(
        dir.resolve("link"), Path.of(JAR, "../../bennu").normalize());
    Process server = start(script.toString(), "server", "--data", "my data", "--port", "0");
    String ready = server.inputReader(UTF_8).readLine();
    Files.delete(script);
    assertThat(ready).matches("Bennu is ready at jdbc:bennu://127\\.0\\.0\\.1:\\d+");
    String url = ready.substring(ready.indexOf("jdbc:"));
    Files.writeString(
        dir.resolve("write.sql"),
        "CREATE TABLE t (k VARCHAR PRIMARY KEY); UPSERT INTO t VALUES ('日本')");

    assertThat(output(bennu("sql", url, "-f", "write.sql"), 0)).isEqualTo("1 row changed\n");
    assertThat(output(bennu("server", "--data", "my data", "--port", "0"), 1))
        .hasLineCount(1)
        .contains("SQLState 55006");
    server.toHandle().destroy();
    assertThat(server.waitFor()).isZero();
    assertThat(server.inputReader(UTF_8).readLine()).isNull();

    Process query =
        bennu("sql", "jdbc:bennu:file:my data", "--format=csv", "-e", "SELECT k FROM t");
    assertThat(output(query, 0)).isEqualTo("K\n日本\n");
  }

  private Process bennu(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(JAVA, "-jar", JAR));
    command.addAll(List.of(args));
    return start(command.toArray(String[]::new));
  }

  private Process start(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(dir.toFile());
    builder.environment().put("LC_ALL", "C");
    // The JVM announces this variable on standard error.
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    Process process = builder.redirectErrorStream(true).start();
    started.add(process);
    return process;
  }

  /** Standard output and standard error together. */
  private static String output(Process process, int status) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }

  private static String classpath(Class<?>... libraries) {
    List<String> entries = new ArrayList<>(List.of(JAR, location(Application.class)));
    for (Class<?> library : libraries) {
      entries.add(location(library));
    }
    return String.join(File.pathSeparator, entries);
  }

  private static String location(Class<?> type) {
    String url = type.getProtectionDomain().getCodeSource().getLocation().toString();
    return Path.of(URI.create(url)).toString();
  }
}
