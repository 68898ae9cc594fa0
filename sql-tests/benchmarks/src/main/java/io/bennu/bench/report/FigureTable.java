package io.bennu.bench.report;

import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Status;
import io.bennu.bench.results.Unit;
import io.bennu.bench.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every figure of some runs, as one table. */
record FigureTable(List<Run> runs) {
  static final String LEGEND = """
      A time is for one call, or for one row of a load; with several clients, it is the elapsed time \
      divided by all their calls. In brackets is the peer's figure divided by Bennu's. **Bold** misses \
      its goal, and † meets it by the floor rule. `>` was stopped at the time limit, `n/a` cannot be \
      run, and `–` is outside the contestant's subset.""";

  List<String> lines() {
    List<String> contestants = runs.stream()
        .flatMap(FigureTable::figures)
        .map(Figure::contestant)
        .distinct()
        .toList();
    List<String> lines = new ArrayList<>();
    lines.add(row("Operation", contestants, name -> name));
    lines.add("|---|" + "--:|".repeat(contestants.size()));
    for (Run run : runs) {
      lines.add(row("**" + run.name() + "**", contestants, name -> ""));
      figures(run)
          .map(Figure::operation)
          .distinct()
          .filter(title -> figures(run)
              .anyMatch(
                  figure -> figure.operation().equals(title) && figure.status() != Status.LEFT_OUT))
          .forEach(title -> lines.add(row(
              title,
              contestants,
              name -> run.find(title, name).map(figure -> cell(run, figure)).orElse(""))));
    }
    return lines;
  }

  private static Stream<Figure> figures(Run run) {
    return run.figures().stream().filter(figure -> !figure.contestant().equals(Names.MACHINE));
  }

  private static String row(String first, List<String> names, Function<String, String> cell) {
    return Report.row(Stream.concat(Stream.of(first), names.stream().map(cell)).toList());
  }

  private static String cell(Run run, Figure figure) {
    return switch (figure.status()) {
      case UNABLE -> "n/a";
      case LEFT_OUT -> "–";
      case FAILED -> "**failed**";
      case OVER_LIMIT -> "> " + value(run, figure);
      case MEASURED -> value(run, figure);
    };
  }

  private static String value(Run run, Figure figure) {
    String value = figure.unit().format(figure.value());
    if (!figure.goal().isEmpty() && !Goals.meets(figure)) {
      return "**" + value + "**";
    }
    String ratio = Workload.operation(figure.operation())
        .filter(operation -> !Names.isBennu(figure.contestant()))
        .flatMap(operation -> Race.of(run, operation, figure.contestant()))
        .map(race -> " (" + ratio(run, race) + ")")
        .orElse("");
    return value + ratio + (figure.p99() > 0 ? "<br>p99 " + Unit.NANOS.format(figure.p99()) : "");
  }

  private static String ratio(Run run, Race race) {
    String text = Unit.RATIO.format(race.ratio());
    Verdict verdict = Rival.ALL.stream()
        .filter(rival -> rival.peers().contains(race.theirs().contestant()))
        .map(rival -> rival.verdict(run, race))
        .findAny()
        .orElse(Verdict.MET);
    return switch (verdict) {
      case MET -> text;
      case AT_THE_FLOOR -> text + "†";
      case MISSED -> "**" + text + "**";
    };
  }
}
