package io.bennu.bench.report;

import io.bennu.bench.results.ResultsFile;
import io.bennu.bench.results.Run;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Draws a file of saved runs. */
@Command(
    name = "report",
    description = "Draws saved runs as Markdown, and the first of them as a chart.",
    sortOptions = false)
public final class ReportCommand implements Callable<Integer> {
  static final String BEGIN = "<!-- The benchmark writes from here -->";
  static final String END = "<!-- to here. -->";

  @Parameters(paramLabel = "FILE", description = "The CSV file that --save wrote.")
  private Path file = Path.of("");

  @Option(
      names = "--into",
      paramLabel = "PAGE",
      description = "Rewrites what lies between the markers of this page, and prints nothing.")
  private @Nullable Path page;

  @Option(names = "--chart", paramLabel = "SVG", description = "Writes the chart there.")
  private @Nullable Path chart;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Spec
  CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() throws IOException {
    List<Run> runs = new ResultsFile(file).read();
    String markdown = new Report(runs).markdown();
    if (page == null) {
      spec.commandLine().getOut().print(markdown);
      spec.commandLine().getOut().flush();
    } else {
      rewrite(page, markdown);
    }
    if (chart != null) {
      if (runs.isEmpty()
          || Rival.ALL.stream().allMatch(it -> it.races(runs.get(0)).isEmpty())) {
        throw new IOException("The first run of " + file + " has no peer to draw Bennu against");
      }
      try (Writer svg = Files.newBufferedWriter(chart)) {
        Chart.draw(runs.get(0), svg);
      }
    }
    return 0;
  }

  private static void rewrite(Path page, String markdown) throws IOException {
    String text = Files.readString(page);
    int begin = text.indexOf(BEGIN);
    int end = text.indexOf(END);
    if (begin < 0 || end < begin) {
      throw new IOException(page + " needs the line " + BEGIN + ", and then " + END);
    }
    Files.writeString(
        page, text.substring(0, begin) + BEGIN + "\n\n" + markdown + "\n" + text.substring(end));
  }
}
