package io.bennu.bench.report;

import static java.util.stream.Collectors.groupingBy;

import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Operation;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The lines of the table of goals for one run. A goal that the run did not test has none. */
final class Goals {
  static final String LEGEND =
      "The counts are of single operations, also where the goal is for their mean. An operation that Bennu did not finish is left out of the mean, and misses the goal whatever that is.";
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
    for (ClusterGoal goal : ClusterGoal.values()) {
      goals.each(Rival.ON_HBASE, goal::covers, goal.text);
    }
    goals.mean(Rival.DUCKDB, Kind.SCAN::equals, 2, "2× in the mean of the scans");
    goals.mean(Rival.DUCKDB, Kind.TPCH::equals, 0.5, "within 2× in the mean of TPC-H");
    goals.mean(Rival.PHOENIX, Kind.SPACE::equals, 4, "a quarter of the disk space");
    goals.mean(Rival.PLAIN, kind -> kind != Kind.SPACE, 0.75, "at most 25% lost in the mean");
    run.figures().stream()
        .filter(figure -> !figure.goal().isEmpty())
        .collect(groupingBy(Figure::goal, LinkedHashMap::new, Collectors.toList()))
        .forEach(goals::bounds);
    return goals.lines;
  }

  private void each(Rival rival, double needed, String what, Predicate<Kind> kinds) {
    String goal = "%s× on every %s".formatted(Math.round(needed), what);
    each(rival, operation -> kinds.test(operation.kind()), goal);
  }

  private void each(Rival rival, Predicate<Operation> operations, String goal) {
    judge(
        rival,
        operations,
        goal,
        race -> rival.verdict(run, race),
        races -> races.stream()
            .map(race -> rival.verdict(run, race))
            .max(Comparator.naturalOrder())
            .orElseThrow());
  }

  private void mean(Rival rival, Predicate<Kind> kinds, double needed, String goal) {
    judge(
        rival,
        operation -> kinds.test(operation.kind()),
        goal,
        race -> Verdict.of(race.ratio() >= needed),
        races -> Verdict.of(Race.geometricMean(races) >= needed));
  }

  /** An operation that Bennu could not finish has no ratio, and misses the goal. */
  private void judge(
      Rival rival,
      Predicate<Operation> operations,
      String goal,
      Function<Race, Verdict> ofOne,
      Function<List<Race>, Verdict> ofAll) {
    List<Race> races = races(rival, operations);
    if (races.isEmpty()) {
      return;
    }
    List<String> unfinished = unfinished(rival, operations);
    List<Verdict> verdicts =
        new ArrayList<>(Collections.nCopies(unfinished.size(), Verdict.MISSED));
    races.forEach(race -> verdicts.add(ofOne.apply(race)));
    add(
        rival.title() + ": " + goal,
        unfinished.isEmpty() ? ofAll.apply(races) : Verdict.MISSED,
        verdicts,
        Unit.RATIO.format(Race.geometricMean(races)),
        worst(races)
            + (unfinished.isEmpty() ? "" : ". **Not finished:** " + String.join("; ", unfinished)));
  }

  private void bounds(String goal, List<Figure> figures) {
    Figure worst = Collections.max(
        figures, Comparator.comparingDouble(figure -> figure.value() / figure.bound()));
    List<Verdict> verdicts =
        figures.stream().map(figure -> Verdict.of(meets(figure))).toList();
    add(
        goal,
        Collections.max(verdicts),
        verdicts,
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

  private List<String> unfinished(Rival rival, Predicate<Operation> operations) {
    String bennu = Names.opponent(run, rival.peers().get(0));
    return Workload.OPERATIONS.stream()
        .filter(operations)
        .flatMap(operation -> run.find(operation.title(), bennu).stream())
        .filter(figure -> figure.status() == Status.FAILED || figure.status() == Status.UNABLE)
        .map(Figure::operation)
        .toList();
  }

  private List<Race> races(Rival rival, Predicate<Operation> operations) {
    return rival.races(run).stream()
        .filter(race -> operations.test(race.operation()))
        .toList();
  }

  private static String worst(List<Race> races) {
    return Collections.min(races, Comparator.comparingDouble(Race::ratio)).describe();
  }

  private void add(String goal, Verdict whole, List<Verdict> verdicts, String mean, String worst) {
    List<String> cells = new ArrayList<>(List.of(run.name(), goal, whole.text));
    for (Verdict verdict : Verdict.values()) {
      cells.add(Integer.toString(Collections.frequency(verdicts, verdict)));
    }
    cells.addAll(List.of(mean, worst));
    lines.add(Report.row(cells));
  }
}
