package io.bennu.bench;

import static java.util.stream.Collectors.joining;

import io.bennu.bench.client.Job;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Status;
import io.bennu.bench.results.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One run of the benchmark: the floors, and then each contestant in turn. */
final class Round {
  private final Job job;
  private final List<Operation> operations;
  private final Floors floors;
  private final Map<String, Contestant.Outcome> outcomes = new LinkedHashMap<>();

  Round(Job job, List<Operation> operations, Floors floors) {
    this.job = job;
    this.operations = operations;
    this.floors = floors;
  }

  void add(String contestant, Contestant.Outcome outcome) {
    outcomes.put(contestant, outcome);
  }

  /** Each contestant so far has a figure for each operation, if only to say why it has no value. */
  List<Figure> figures() {
    List<Figure> figures = new ArrayList<>(floors.figures(job.forced()));
    Measurement leftOut = Measurement.missing(Status.LEFT_OUT, "");
    for (Operation operation : operations) {
      Map<String, Measurement> taken = new LinkedHashMap<>();
      outcomes.forEach((name, outcome) ->
          taken.put(name, outcome.measurements().getOrDefault(operation.title(), leftOut)));
      figures.addAll(Referee.judge(operation, taken));
    }
    return figures;
  }

  String setting(Duration elapsed) {
    return String.format(
        Locale.ROOT,
        "%,d rows, TPC-H at scale %s, boxes of %s, commits %s; it took %.1f minutes. %s %s.",
        job.rows(),
        job.scale(),
        Unit.NANOS.format((double) job.box().toNanos()),
        job.forced() ? "forced to disk" : "handed to the operating system",
        elapsed.toSeconds() / 60.0,
        Run.machine(),
        outcomes.values().stream()
            .map(Contestant.Outcome::product)
            .filter(product -> !product.isEmpty() && !product.contains("unknown version"))
            .distinct()
            .collect(joining(", ")));
  }
}
