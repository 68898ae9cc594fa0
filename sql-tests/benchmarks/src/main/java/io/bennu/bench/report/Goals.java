package io.bennu.bench.report;

import static java.util.stream.Collectors.groupingBy;

import io.bennu.bench.client.Kind;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Status;
import io.bennu.bench.results.Unit;
import io.bennu.bench.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The lines of the table of goals for one run. A goal that the run did not test has none. */
final class Goals {
  static final String HEADER = """
      | Run | Goal | Verdict | Met | By the floor | Missed | Geometric mean | Worst |
      |---|---|---|--:|--:|--:|--:|---|""";

  private static final Set<Kind> SEPARATE = Set.of(Kind.SCAN, Kind.SPACE, Kind.OWN);

  private final Run run;
  private final List<String> lines = new ArrayList<>();

  private Goals(Run run) {
    this.run = run;
  }

  static List<String> of(Run run) {
    Goals goals = new Goals(run);
    for (Rival rival : Rival.ALL) {
      if (rival.goal() > 0) {
        goals.each(rival, rival.goal(), "operation", kind -> !SEPARATE.contains(kind));
        goals.each(rival, rival.scanGoal(), "scan", kind -> kind == Kind.SCAN);
      }
    }
    goals.mean(Rival.DUCKDB, Kind.SCAN::equals, 2, "2× over the scans");
    goals.mean(Rival.DUCKDB, Kind.TPCH::equals, 0.5, "within 2× over TPC-H");
    goals.mean(Rival.PHOENIX, Kind.SPACE::equals, 4, "a quarter of the disk space");
    goals.mean(
        Rival.PLAIN, kind -> kind != Kind.SPACE, 0.75, "at most 25% lost over all operations");
    run.figures().stream()
        .filter(figure -> !figure.goal().isEmpty())
        .collect(groupingBy(Figure::goal, LinkedHashMap::new, Collectors.toList()))
        .forEach(goals::bounds);
    return goals.lines;
  }

  private void each(Rival rival, double needed, String what, Predicate<Kind> kinds) {
    List<Race> races = races(rival, kinds);
    List<Verdict> verdicts = new ArrayList<>();
    races.forEach(race -> verdicts.add(rival.verdict(run, race)));
    if (!races.isEmpty()) {
      verdicts.addAll(failures(rival, kinds));
      String goal = "%s: %s× on every %s".formatted(rival.title(), Math.round(needed), what);
      add(goal, verdicts, Unit.RATIO.format(Race.geometricMean(races)), worst(races));
    }
  }

  private void mean(Rival rival, Predicate<Kind> kinds, double needed, String goal) {
    List<Race> races = races(rival, kinds);
    if (!races.isEmpty()) {
      double mean = Race.geometricMean(races);
      List<Verdict> verdicts = new ArrayList<>(failures(rival, kinds));
      verdicts.add(Verdict.of(mean >= needed));
      add(rival.title() + ": " + goal, verdicts, Unit.RATIO.format(mean), worst(races));
    }
  }

  private void bounds(String goal, List<Figure> figures) {
    Figure worst = Collections.max(
        figures, Comparator.comparingDouble(figure -> figure.value() / figure.bound()));
    add(
        goal,
        figures.stream().map(figure -> Verdict.of(meets(figure))).toList(),
        "",
        "%s, %s: %s, against at most %s"
            .formatted(
                worst.operation(),
                worst.contestant(),
                worst.unit().format(worst.value()),
                worst.unit().format(worst.bound())));
  }

  static boolean meets(Figure bounded) {
    return bounded.status() == Status.MEASURED && bounded.value() <= bounded.bound();
  }

  /** An operation that Bennu could not finish is a miss, though it has no ratio. */
  private List<Verdict> failures(Rival rival, Predicate<Kind> kinds) {
    String bennu = Names.opponent(rival.peers().get(0));
    return Workload.OPERATIONS.stream()
        .filter(operation -> kinds.test(operation.kind()))
        .flatMap(operation -> run.find(operation.title(), bennu).stream())
        .filter(figure -> figure.status() == Status.FAILED || figure.status() == Status.UNABLE)
        .map(figure -> Verdict.MISSED)
        .toList();
  }

  private List<Race> races(Rival rival, Predicate<Kind> kinds) {
    return rival.races(run).stream()
        .filter(race -> kinds.test(race.operation().kind()))
        .toList();
  }

  private static String worst(List<Race> races) {
    return Collections.min(races, Comparator.comparingDouble(Race::ratio)).describe();
  }

  private void add(String goal, List<Verdict> verdicts, String mean, String worst) {
    List<String> cells = new ArrayList<>(List.of(run.name(), goal, Collections.max(verdicts).text));
    for (Verdict verdict : Verdict.values()) {
      cells.add(Integer.toString(Collections.frequency(verdicts, verdict)));
    }
    cells.addAll(List.of(mean, worst));
    lines.add(Report.row(cells));
  }
}
