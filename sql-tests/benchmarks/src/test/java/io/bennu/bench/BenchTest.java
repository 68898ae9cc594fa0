package io.bennu.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.bench.client.Operation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir
  Path dir;

  @Test
  void bennuAndH2AgreeOnEveryOperation() {
    int status =
        bench("--contestants=bennu,bennu-server,h2", "--bennu-jvm=-XX:TieredStopAtLevel=1");

    assertThat(status).as(err.toString()).isZero();
    assertThat(out.toString())
        .contains("h2 / bennu |", "All contestants gave the same answers.")
        .doesNotContain("failed", "h2 / bennu-server");
    for (Operation operation : Operation.values()) {
      assertThat(out.toString().lines().filter(line -> line.contains(operation.title() + " ")))
          .hasSize(2);
    }
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void bothAvaticaServersAgree() {
    assertThat(bench("--avatica")).as(err.toString()).isZero();
    assertThat(out.toString()).contains("Thin driver, Bennu", "All gave the same answers.");
  }

  @Test
  void wrongAnswersFailTheRun() {
    int status = bench(
        "--contestants=h2",
        "--peer=faulty=" + FaultyDriver.URL,
        "--peer-jvm=faulty=-Djdbc.drivers=" + FaultyDriver.class.getName());

    assertThat(status).isOne();
    assertThat(out.toString()).contains("FAILED: do not use these figures");
    assertThat(err.toString().lines().filter(line -> line.startsWith("FAILED")))
        .satisfiesExactly(
            line -> assertThat(line).contains("h2 and faulty: range of 100 rows: different"),
            line -> assertThat(line).contains("h2 and faulty: scan, filter: different"));
  }

  @Test
  void theFileRaceChecksWhatWasLoaded() {
    assertThat(bench("--files", "--contestants=bennu,h2", "--bennu-jvm=-XX:TieredStopAtLevel=1"))
        .as(err.toString())
        .isZero();
    assertThat(out.toString()).contains("4,000 rows", "| bennu |").doesNotContain("h2");
  }

  @Test
  void unknownNamesAreUsageErrors() {
    assertThat(bench("--contestants=oracle")).isEqualTo(2);
    assertThat(bench("--operations=nothing")).isEqualTo(2);
    assertThat(err.toString()).contains("Unknown contestant oracle", "--operations matches none");
  }

  private int bench(String... options) {
    List<String> args =
        new ArrayList<>(List.of("--rows=4000", "--scale=0.01", "--seconds=0.01", "--dir=" + dir));
    args.addAll(List.of(options));
    return ToolProvider.findFirst("bennu-bench")
        .orElseThrow()
        .run(new PrintWriter(out), new PrintWriter(err), args.toArray(String[]::new));
  }
}
