package io.bennu.bench.endurance;

import io.bennu.bench.Jvm;
import io.bennu.bench.Workspace;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Saving;
import io.bennu.bench.results.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that both runs have, and what follows from them. */
final class Setup {
  static final String BENNU = "bennu";

  @Option(names = "--heap", paramLabel = "MB", description = "The heap of each JVM that is timed.")
  int heapMegabytes = 512;

  @Option(names = "--dir", paramLabel = "DIR", description = "Where to make the data folders.")
  private Path dir = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(
      names = "--bennu-jvm",
      paramLabel = "FLAGS",
      split = " ",
      description = "More flags for those JVMs, such as a profiler's.")
  private List<String> flags = new ArrayList<>();

  @Mixin
  private Saving saving = new Saving();

  Workspace newWorkspace() throws IOException {
    return new Workspace(dir);
  }

  Child start(Workspace space, String mainClass, Object... arguments) throws IOException {
    List<String> all = new ArrayList<>(List.of("-Xmx" + heapMegabytes + "m"));
    all.addAll(flags);
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    return new Child(space, new Jvm(Jvm.ownClasspath(), all).command(mainClass, words));
  }

  /** Prints the figures and keeps them if asked to. Returns the exit status. */
  int report(String name, String setting, List<Figure> figures, PrintWriter out)
      throws IOException {
    String heap = " A heap of %d MB. ".formatted(heapMegabytes);
    Run run = saving.save(name, setting + heap + Run.machine(), figures);
    out.printf("%s%n%n| Figure | Of | Value | Goal |%n|---|---|--:|---|%n", run.setting());
    for (Figure figure : figures) {
      out.printf(
          "| %s | %s | %s | %s |%n",
          figure.operation(), figure.contestant(), valueOf(figure), verdict(figure));
    }
    out.flush();
    return figures.stream().anyMatch(figure -> figure.status() == Status.FAILED) ? 1 : 0;
  }

  static String valueOf(Figure figure) {
    return figure.hasValue() ? figure.unit().format(figure.value()) : figure.note();
  }

  private static String verdict(Figure figure) {
    return figure.goal().isEmpty()
        ? ""
        : "%s: at most %s"
            .formatted(
                figure.value() <= figure.bound() ? "Met" : "Missed",
                figure.unit().format(figure.bound()));
  }
}
