package io.bennu.bundle;

import static io.bennu.bundle.Processes.CHECKOUT;
import static io.bennu.bundle.Processes.output;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a load leaves when its process is stopped, or has too little memory. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 180, threadMode = ThreadMode.SEPARATE_THREAD)
class StoppedLoadIT {
  private static final String URL = "jdbc:bennu:file:data";

  @TempDir
  Path dir;

  private Processes processes;

  @BeforeEach
  void prepare() {
    processes = new Processes(dir);
  }

  @AfterEach
  void stopProcesses() {
    processes.close();
  }

  @Test
  void aStoppedLoadLeavesNothing() throws Exception {
    sql("CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER CHECK (n > 0))");
    // With every other row refused, the load takes a statement for each of the rest.
    save(200_000, k -> k + "," + k % 2);

    Process stopped = halfDone("t");
    stopped.toHandle().destroy();
    assertThat(rest(stopped)).contains("Interrupted. Nothing was loaded.", "57014");
    halfDone("t").destroyForcibly().waitFor();

    assertThat(sql("SELECT COUNT(*) AS n FROM t")).isEqualTo("N\n0\n");
  }

  @Test
  void uniqueValuesThatOutgrowTheHeapAreOneCommit() throws Exception {
    sql("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR UNIQUE)");
    save(8_000, k -> k + "," + "x".repeat(5_000) + k);

    output(bennu("-Xmx96m", "load", URL, "t", "rows.csv"), 0);
    assertThat(sql("SELECT COUNT(*) AS n FROM t")).isEqualTo("N\n8000\n");
  }

  /** A load that has written some of its rows. */
  private Process halfDone(String table) throws IOException {
    Process load = bennu("", "load", URL, table, "rows.csv", "--skip-bad", "bad.csv");
    assertThat(load.inputReader(UTF_8).lines().anyMatch(line -> line.startsWith("Skipped")))
        .isTrue();
    return load;
  }

  private static String rest(Process failing) throws InterruptedException {
    String output = failing.inputReader(UTF_8).lines().collect(joining("\n"));
    assertThat(failing.waitFor()).as(output).isOne();
    return output;
  }

  private void save(int rows, IntFunction<String> row) throws IOException {
    Files.write(
        dir.resolve("rows.csv"), IntStream.rangeClosed(1, rows).mapToObj(row).toList());
  }

  private String sql(String sql) throws Exception {
    return output(bennu("", "sql", URL, "--format=csv", "-e", sql), 0);
  }

  private Process bennu(String flags, String... args) throws IOException {
    Stream<String> script =
        Stream.of("env", "BENNU_OPTS=" + flags, CHECKOUT.resolve("bennu").toString());
    return processes.start(Stream.concat(script, Stream.of(args)).toArray(String[]::new));
  }
}
