package io.bennu.bench.report;

import io.bennu.bench.client.Suite;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Unit;
import io.bennu.bench.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The goals that Bennu has with no peer: bounds on a time, or on the ratio of two. */
final class OwnGoals {
  private static final String START_UP = "start-up, bennu sql";

  /** Half of the 836 ms and 628 ms that start-up took untuned, on two cores. */
  private static final Map<String, Double> START_UP_NANOS =
      Map.of(Names.EMBEDDED, 418e6, Names.SERVER, 314e6);

  private OwnGoals() {}

  /** The run with a bound on each figure that has a goal, and with a figure for each ratio. */
  static Run addTo(Run run) {
    List<Figure> figures = new ArrayList<>();
    for (Figure figure : run.figures()) {
      double most = START_UP_NANOS.getOrDefault(figure.contestant(), 0.0);
      boolean bounded = most > 0 && figure.operation().equals(START_UP) && figure.hasValue();
      figures.add(bounded ? figure.atMost(most, "Start-up") : figure);
    }
    for (Suite suite : Workload.SUITES) {
      for (Suite.Pair pair : suite.pairs()) {
        for (String bennu : List.of(Names.EMBEDDED, Names.SERVER)) {
          ratio(run, pair, bennu).ifPresent(figures::add);
        }
      }
    }
    return new Run(run.name(), run.setting(), figures);
  }

  private static Optional<Figure> ratio(Run run, Suite.Pair pair, String bennu) {
    String title = pair.operation().title() + " ÷ " + pair.neighbour().title();
    return run.find(pair.operation().title(), bennu)
        .filter(Figure::hasValue)
        .flatMap(above -> run.find(pair.neighbour().title(), bennu)
            .filter(Figure::hasValue)
            .map(below -> Figure.of(title, bennu, above.value() / below.value(), Unit.RATIO)))
        .map(figure -> figure.atMost(pair.bound(), pair.goal()));
  }
}
