package io.bennu.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.bench.client.Figures;
import io.bennu.bench.client.FirstQuery;
import io.bennu.bench.client.Job;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times a whole process: {@code ./bennu sql} for Bennu, and {@link FirstQuery} for a peer. */
@Command(name = "start", description = "Races a new process to the answer of SELECT 1.")
final class StartRace implements Callable<Integer> {
  private static final String QUERY = "SELECT 1";
  private static final int RUNS = 5;

  /** A server is started for a job, of which only the durability matters to it. */
  private static final Job NO_WORK = new Job(0, 0, 0, Duration.ZERO, true, Set.of());

  @Mixin
  private Lineup lineup = new Lineup();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Spec
  CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() throws IOException, InterruptedException {
    CommandLine command = spec.commandLine();
    Map<String, Long> medians = new LinkedHashMap<>();
    for (Contestant contestant : lineup.contestants(command)) {
      medians.put(contestant.name(), median(contestant));
    }
    PrintWriter out = command.getOut();
    out.printf("A new process that answers %s, the median of %d:%n%n", QUERY, RUNS);
    out.printf("| Contestant | Time | Divided by %s |%n|---|--:|--:|%n", Lineup.SERVER);
    Long ours = medians.get(Lineup.SERVER);
    medians.forEach((name, nanos) -> out.printf(
        "| %s | %s | %s |%n",
        name,
        Figures.time(nanos.doubleValue()),
        ours == null ? "" : Figures.number(nanos.doubleValue() / ours)));
    out.flush();
    return 0;
  }

  /** A first run, which makes the database and fills the system's file cache, does not count. */
  private static long median(Contestant contestant) throws IOException, InterruptedException {
    try (Workspace space = new Workspace(Path.of(System.getProperty("java.io.tmpdir")))) {
      ProcessBuilder query = query(contestant, contestant.site().open(space, NO_WORK));
      time(query, space);
      long[] times = new long[RUNS];
      for (int i = 0; i < RUNS; i++) {
        times[i] = time(query, space);
      }
      Arrays.sort(times);
      return times[RUNS / 2];
    }
  }

  private static ProcessBuilder query(Contestant contestant, String url) {
    if (!List.of(Lineup.EMBEDDED, Lineup.SERVER).contains(contestant.name())) {
      return contestant.client().command(FirstQuery.class.getName(), url, QUERY);
    }
    Path script = Jvm.benchmark().resolve("../../../../bennu").normalize();
    return new ProcessBuilder(script.toString(), "sql", url, "--format=csv", "-e", QUERY);
  }

  private static long time(ProcessBuilder query, Workspace space)
      throws IOException, InterruptedException {
    Path errors = space.folder().resolve("errors");
    long start = System.nanoTime();
    Process process = space.start(query.redirectError(Redirect.to(errors.toFile())));
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.waitFor();
    long nanos = System.nanoTime() - start;
    if (status != 0 || !("\n" + output).stripTrailing().endsWith("\n1")) {
      throw new IOException(QUERY + " did not give 1: " + output + Files.readString(errors));
    }
    return nanos;
  }
}
