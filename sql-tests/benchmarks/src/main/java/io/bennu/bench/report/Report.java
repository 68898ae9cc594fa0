package io.bennu.bench.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Status;
import io.bennu.bench.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs as Markdown: their settings, the goals, every loss and every figure. */
public final class Report {
  private final List<Run> runs;

  public Report(List<Run> runs) {
    this.runs = runs.stream().map(OwnGoals::addTo).toList();
  }

  public String markdown() {
    List<String> parts = new ArrayList<>();
    parts.add(
        each(run -> List.of("- **%s:** %s%s".formatted(run.name(), run.setting(), floors(run)))));
    String goals = each(Goals::of);
    if (!goals.isEmpty()) {
      parts.addAll(List.of("### Goals", Goals.LEGEND, Goals.HEADER + "\n" + goals));
    }
    String losses = each(Report::losses);
    if (!losses.isEmpty()) {
      parts.add("### Losses");
      parts.add("Wherever a peer beat Bennu, with the peer's figure divided by Bennu's:");
      parts.add(losses);
    }
    parts.add("### Every figure");
    parts.add(FigureTable.LEGEND);
    parts.add(String.join("\n", new FigureTable(runs).lines()));
    parts.add(notes());
    return String.join("\n\n", parts).stripTrailing() + "\n";
  }

  static String row(List<String> cells) {
    return cells.stream().collect(joining(" | ", "| ", " |"));
  }

  private String each(Function<Run, List<String>> lines) {
    return runs.stream().map(lines).flatMap(List::stream).collect(joining("\n"));
  }

  private static String floors(Run run) {
    String floors = run.figures().stream()
        .filter(figure -> figure.contestant().equals(Names.MACHINE))
        .map(figure -> figure.operation() + " " + figure.unit().format(figure.value()))
        .collect(joining(", "));
    return floors.isEmpty() ? "" : " Floors: " + floors + ".";
  }

  private static List<String> losses(Run run) {
    List<String> lines = new ArrayList<>();
    for (String peer : run.figures().stream().map(Figure::contestant).distinct().toList()) {
      String lost = Workload.OPERATIONS.stream()
          .filter(operation -> !Names.isBennu(peer))
          .flatMap(operation -> Race.of(run, operation, peer).stream())
          .filter(race -> race.ratio() < 1)
          .sorted(Comparator.comparingDouble(Race::ratio))
          .map(Race::describe)
          .collect(joining("; "));
      if (!lost.isEmpty()) {
        lines.add("- **%s, to %s:** %s.".formatted(run.name(), peer, lost));
      }
    }
    return lines;
  }

  /** A line for each note, with the contestants and the operations that have it. */
  private String notes() {
    return runs.stream()
        .flatMap(run -> run.figures().stream())
        .filter(figure -> !figure.note().isEmpty())
        .collect(groupingBy(Figure::note, LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(note -> "- %s: %s (%s)."
            .formatted(
                distinct(note.getValue(), Figure::contestant, ", "),
                note.getKey(),
                distinct(note.getValue(), Report::family, "; ")))
        .collect(joining("\n"));
  }

  private static String family(Figure figure) {
    return figure.status() == Status.UNABLE
        ? figure.operation().replaceFirst("^(TPC-H|cells|history|metadata).*", "$1")
        : figure.operation();
  }

  private static String distinct(List<Figure> figures, Function<Figure, String> text, String by) {
    return figures.stream().map(text).distinct().collect(joining(by));
  }
}
