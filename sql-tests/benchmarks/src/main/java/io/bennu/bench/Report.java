package io.bennu.bench;

import static java.util.stream.Collectors.joining;

import io.bennu.bench.client.Figures;
import io.bennu.bench.client.Job;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The results as Markdown: a table of times, and one of how many times faster Bennu is. */
record Report(Job job, Floors floors, Map<Contestant, Outcome> outcomes, List<String> failures) {
  private record TableColumn(String heading, Function<Operation, String> cell) {}

  private static final String MISSING = "failed";

  String markdown() {
    List<String> parts = new ArrayList<>();
    parts.add(setting());
    parts.add("Time for one call, or for one row of a load:");
    parts.add(table(times()));
    List<TableColumn> ratios = ratios();
    if (!ratios.isEmpty()) {
      parts.add("The peer's time divided by Bennu's (above 1, Bennu is faster):");
      parts.add(table(ratios));
    }
    if (job.operations().contains(Operation.PAST)
        && !outcomes.values().stream().allMatch(Outcome::timeTravel)) {
      parts.add("In brackets: the peer cannot read the past, so this is its scan of the present.");
    }
    parts.add(
        "Floors: a loopback round trip takes %s, a write with fdatasync %s, and both in one %s."
            .formatted(
                Figures.time(floors.roundTripNanos()),
                Figures.time(floors.syncNanos()),
                Figures.time(floors.remoteSyncNanos())));
    parts.add(verdict());
    return String.join("\n\n", parts) + "\n";
  }

  private String setting() {
    return String.format(
        Locale.ROOT,
        "%,d rows, TPC-H at scale %s, seed %d, commits %s. %d cores, %s %s, Java %s. %s.",
        job.rows(),
        job.scale(),
        job.seed(),
        job.forced() ? "forced to disk" : "handed to the operating system",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        System.getProperty("java.version"),
        outcomes.values().stream().map(Outcome::product).distinct().collect(joining(", ")));
  }

  private String verdict() {
    if (!failures.isEmpty()) {
      return "**FAILED: do not use these figures.**\n\n- " + String.join("\n- ", failures);
    }
    return outcomes.size() > 1
        ? "All contestants gave the same answers."
        : "With one contestant, no answers were compared.";
  }

  private List<TableColumn> times() {
    List<TableColumn> columns = new ArrayList<>();
    outcomes.forEach((contestant, outcome) -> columns.add(new TableColumn(
        contestant.name(),
        operation -> cell(outcome, operation, nanos(outcome, operation).map(Figures::time)))));
    return columns;
  }

  private List<TableColumn> ratios() {
    List<TableColumn> columns = new ArrayList<>();
    outcomes.forEach((bennu, ours) -> outcomes.forEach((peer, theirs) -> {
      if (isBennu(bennu) && !isBennu(peer) && bennu.embedded() == peer.embedded()) {
        columns.add(new TableColumn(
            peer.name() + " / " + bennu.name(),
            operation -> cell(theirs, operation, ratio(theirs, ours, operation))));
      }
    }));
    return columns;
  }

  private static boolean isBennu(Contestant contestant) {
    return List.of(Lineup.EMBEDDED, Lineup.SERVER).contains(contestant.name());
  }

  private static Optional<String> ratio(Outcome theirs, Outcome ours, Operation operation) {
    return nanos(theirs, operation)
        .flatMap(peer -> nanos(ours, operation).map(bennu -> Figures.number(peer / bennu)));
  }

  private static Optional<Double> nanos(Outcome outcome, Operation operation) {
    return Optional.ofNullable(outcome.measurements().get(operation)).map(Measurement::nanos);
  }

  private static String cell(Outcome outcome, Operation operation, Optional<String> figure) {
    if (!outcome.attempted().contains(operation)) {
      return "";
    }
    boolean yardstick = operation == Operation.PAST && !outcome.timeTravel();
    return figure.map(text -> yardstick ? "(" + text + ")" : text).orElse(MISSING);
  }

  private String table(List<TableColumn> columns) {
    int width = Arrays.stream(Operation.values())
        .mapToInt(o -> o.title().length())
        .max()
        .orElse(0);
    List<String> lines = new ArrayList<>();
    lines.add(line("Operation", width, columns, TableColumn::heading));
    lines.add(line("-".repeat(width), width, columns, c -> "-".repeat(width(c) - 1) + ":"));
    for (Operation operation : Operation.values()) {
      if (job.operations().contains(operation)) {
        lines.add(line(operation.title(), width, columns, c -> c.cell().apply(operation)));
      }
    }
    return String.join("\n", lines);
  }

  private static String line(
      String first, int width, List<TableColumn> columns, Function<TableColumn, String> text) {
    StringBuilder line = new StringBuilder(("| %-" + width + "s |").formatted(first));
    for (TableColumn column : columns) {
      line.append((" %" + width(column) + "s |").formatted(text.apply(column)));
    }
    return line.toString();
  }

  private static int width(TableColumn column) {
    return Math.max(column.heading().length(), "(99.9 ms)".length());
  }
}
