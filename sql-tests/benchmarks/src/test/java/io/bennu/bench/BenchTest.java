package io.bennu.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.bench.results.ResultsFile;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class BenchTest {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir
  Path dir;

  @Test
  @EnabledIfSystemProperty(named = "bennu.large", matches = "true")
  void everyContestantRunsItsSubset() {
    assertThat(bench("--rows=10000", "--bennu-jvm=" + QUICK)).as(err.toString()).isZero();
    assertThat(out.toString()).contains("Server against PostgreSQL", "| Growth |", "| Start-up |");
  }

  @Test
  void scriptsGiveTheAnswersOfTheThinDriver() throws IOException {
    Path saved = dir.resolve("results.csv");

    int status = bench(
        "--rows=1000",
        "--contestants=bennu-thin,bennu-cli",
        "--bennu-jvm=" + QUICK,
        "--operations=^range|get, literals",
        "--save=" + saved);

    assertThat(status).as(err.toString()).isZero();
    Run run = new ResultsFile(saved).read().get(0);
    assertThat(status(run, "range of 100 rows", "bennu-cli")).isEqualTo(Status.MEASURED);
    assertThat(status(run, "get, literals", "bennu-thin")).isEqualTo(Status.MEASURED);
    assertThat(status(run, "get, literals", "bennu-cli")).isEqualTo(Status.LEFT_OUT);
    assertThat(dir.toFile().list()).containsExactly("results.csv");
  }

  @Test
  @Tag("long")
  void theSecureServerRunsAllThatThePlainOneDoes() {
    int status =
        bench("--rows=1000", "--contestants=bennu-server,bennu-secure", "--bennu-jvm=" + QUICK);

    assertThat(status).as(err.toString()).isZero();
    assertThat(out.toString()).contains("TLS and grants against neither").doesNotContain("| n/a |");
  }

  @Test
  void aWrongAnswerAnErrorAndACrashEachCostOneOperation() {
    int status = bench(
        "--rows=1000",
        "--contestants=h2",
        "--operations=^(scan, (filter$|top|LIKE|join)|range|latest)",
        "--peer=faulty=" + FaultyDriver.URL,
        "--peer-jvm=faulty=" + QUICK + " -Djdbc.drivers=" + FaultyDriver.class.getName());

    assertThat(status).isOne();
    assertThat(err.toString().lines().filter(line -> line.startsWith("FAILED faulty")))
        .satisfiesExactly(
            line -> assertThat(line).contains("scan, filter: its answer differs from h2's"),
            line -> assertThat(line).contains("scan, top 10: ", "Exception"),
            line -> assertThat(line).contains("scan, LIKE '%x%': its JVM ended"),
            line -> assertThat(line).contains("range of 100 rows: its answer differs"));
    assertThat(out.toString()).containsPattern("\\| latest 10 \\| [\\d.]+ .s \\| [\\d.]+ .s \\|");
  }

  @Test
  void unknownNamesAreUsageErrors() {
    assertThat(bench("--contestants=oracle")).isEqualTo(2);
    assertThat(bench("--operations=nothing")).isEqualTo(2);
    assertThat(err.toString()).contains("Unknown contestant oracle", "--operations matches none");
  }

  private static Status status(Run run, String operation, String contestant) {
    return run.find(operation, contestant).orElseThrow().status();
  }

  private int bench(String... options) {
    List<String> args = new ArrayList<>(List.of("--scale=0.01", "--seconds=0.001", "--dir=" + dir));
    args.addAll(List.of(options));
    return ToolProvider.findFirst("bennu-bench")
        .orElseThrow()
        .run(new PrintWriter(out), new PrintWriter(err), args.toArray(String[]::new));
  }
}
