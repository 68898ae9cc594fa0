package io.bennu.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.bench.client.Kind;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.ResultsFile;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Status;
import io.bennu.bench.results.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ReportTest {
  private static final String GET = "get, prepared once";
  private static final String UPSERT = "single upsert";

  @TempDir
  Path dir;

  @Test
  void onHBaseEachKindOfOperationHasItsOwnGoal() {
    String report = report(
        time(GET, Names.HBASE, 100),
        time(GET, Names.PHOENIX, 90),
        time(UPSERT, Names.HBASE, 100),
        time(UPSERT, Names.PHOENIX, 60),
        time("scan, top 10", Names.HBASE, 10),
        time("scan, top 10", Names.PHOENIX, 30));

    assertThat(report)
        .contains(
            "On HBase against Phoenix: gets no slower | **Missed** | 0 | 0 | 1 |",
            "single upserts at most twice as slow | Met | 1 | 0 | 0 |",
            "3× on every scan | Met | 1 | 0 | 0 |",
            "| single upsert | 100 ns | 60 ns (0.6×) |")
        .doesNotContain("Server against", "every range");
  }

  @Test
  void goalsAreMetByRatioOrByTheFloorOrMissed() {
    String report = report(
        time(Names.SYNC, Names.MACHINE, 100),
        time(GET, "bennu", 10),
        time(GET, "h2", 15),
        time(GET, "sqlite", 80),
        time(UPSERT, "bennu", 129),
        time(UPSERT, "sqlite", 86),
        time("latest 10", "bennu", 10),
        time("latest 10", "sqlite", 80));

    assertThat(report)
        .contains(
            "2× on every operation | **Missed** | 1 | 1 | 1 | 2× | single upsert (0.667×) |",
            "| get, prepared once | 10 ns | 15 ns (**1.5×**) | 80 ns (8×) |",
            "| single upsert | 129 ns |  | 86 ns (0.667×†) |",
            "- **test, to sqlite:** single upsert (0.667×).");
  }

  @Test
  void whatHasNoFigureIsShownAndAFailureOfBennuIsAMiss() {
    String report = report(
        Figure.missing(GET, "bennu-server", Status.FAILED, "it broke"),
        Figure.missing(GET, "postgres", Status.LEFT_OUT, ""),
        time(UPSERT, "bennu-server", 1),
        new Figure(UPSERT, "postgres", Status.OVER_LIMIT, 50, Unit.NANOS, 0, "", "", 0));

    assertThat(report)
        .contains(
            "| get, prepared once | **failed** | – |",
            "| > 50 ns (50×) |",
            "2× on every operation | **Missed** | 1 | 0 | 1 |",
            "- bennu-server: it broke (get, prepared once).");
  }

  @Test
  void theSecureServerRacesThePlainOne() {
    assertThat(report(
            time(GET, "bennu-server", 10),
            time(GET, "bennu-secure", 20),
            time(UPSERT, "bennu-server", 100),
            time(UPSERT, "bennu-secure", 100)))
        .contains(
            "25% lost in the mean | **Missed** | 1 | 0 | 1 | 0.707× | get, prepared once (0.5×) |");
  }

  @Test
  void aMeanIsMetDespiteASlowOperationButNotDespiteAnUnfinishedOne() {
    Figure[] figures = {
      time(GET, "bennu-server", 10),
      time(GET, "bennu-secure", 20),
      time(UPSERT, "bennu-server", 200),
      time(UPSERT, "bennu-secure", 100),
      time("latest 10", "bennu-server", 10)
    };
    assertThat(report(figures))
        .contains("in the mean | Met | 1 | 0 | 1 | 1× | get, prepared once (0.5×) |");

    figures[4] = Figure.missing("latest 10", "bennu-secure", Status.UNABLE, "too slow");
    assertThat(report(figures))
        .contains("in the mean | **Missed** | 1 | 0 | 2 | 1× |", "**Not finished:** latest 10 |");
  }

  @Test
  void aCliffIsARatioOfNeighbours() {
    assertThat(report(
            time("scan, sum by category", "bennu", 10),
            time("scan, sum by three columns", "bennu", 110)))
        .contains("| No cliffs | **Missed** |", "bennu: 11×, against at most 10×");
  }

  @Test
  void aSavedRunReplacesItsNamesakeAndIsDrawnBetweenTheMarkers() throws IOException {
    ResultsFile file = new ResultsFile(dir.resolve("results.csv"));
    Run first = new Run("first", "A, \"b\".", List.of(time(GET, "bennu", 2), time(GET, "h2", 6)));
    Run second = new Run("second", "", List.of(time("stall", "bennu", 3).atMost(4, "Steady")));
    file.save(new Run("first", "", List.of()));
    file.save(second);
    file.save(first);
    Path page = Files.writeString(
        dir.resolve("page.md"),
        "above" + ReportCommand.BEGIN + "stale" + ReportCommand.END + "below");
    Path chart = dir.resolve("chart.svg");

    int status = new CommandLine(new ReportCommand())
        .execute(file.path().toString(), "--into=" + page, "--chart=" + chart);

    assertThat(status).isZero();
    assertThat(file.read()).containsExactly(first, second);
    assertThat(page)
        .content(UTF_8)
        .startsWith("above")
        .endsWith("below")
        .contains("| second | Steady | Met |")
        .doesNotContain("stale");
    assertThat(chart).content(UTF_8).contains("<svg", Kind.READ.title(), "3×");
  }

  private static Figure time(String operation, String contestant, double nanos) {
    return Figure.of(operation, contestant, nanos, Unit.NANOS);
  }

  private static String report(Figure... figures) {
    return new Report(List.of(new Run("test", "", List.of(figures)))).markdown();
  }
}
