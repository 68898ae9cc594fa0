package io.bennu.bench.results;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command whose figures can be kept. */
public final class Saving {
  @Option(names = "--save", paramLabel = "FILE", description = "A CSV file to keep the figures in.")
  private @Nullable Path file;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The run's name there. It replaces a run of that name.")
  private @Nullable String name;

  /** Makes a run of the figures, and keeps it if asked to. */
  public Run save(String defaultName, String setting, List<Figure> figures) throws IOException {
    Run run = new Run(name == null ? defaultName : name, setting, figures);
    if (file != null) {
      new ResultsFile(file).save(run);
    }
    return run;
  }
}
