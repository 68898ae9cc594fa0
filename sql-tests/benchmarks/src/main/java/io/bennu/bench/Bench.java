package io.bennu.bench;

import static java.util.stream.Collectors.joining;

import io.bennu.bench.client.Job;
import io.bennu.bench.client.Operation;
import io.bennu.bench.endurance.Endurance;
import io.bennu.bench.report.Report;
import io.bennu.bench.report.ReportCommand;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Saving;
import io.bennu.bench.results.Status;
import io.bennu.bench.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command. As a {@link ToolProvider}, it is found without being part of the product's jar. */
@Command(
    name = "bennu bench",
    description = "Races Bennu against other databases through JDBC, and compares the answers.",
    subcommands = {ReportCommand.class, Endurance.class},
    sortOptions = false,
    showDefaultValues = true)
public final class Bench implements ToolProvider, Callable<Integer> {
  private enum Durability {
    FORCED,
    OS
  }

  private static final double MIN_SCALE = 0.01;
  private static final double MIN_SECONDS = 0.001;
  private static final int FLOOR_BOXES = 4;

  @Option(names = "--rows", paramLabel = "N", description = "Rows in the largest table.")
  private int rows = 500_000;

  @Option(names = "--scale", paramLabel = "S", description = "Scale of TPC-H.")
  private double scale = 0.1;

  @Option(
      names = "--operations",
      paramLabel = "REGEX",
      description =
          "The operations whose name contains a match, in place of each contestant's subset.")
  private @Nullable Pattern operations;

  @Option(
      names = "--durability",
      paramLabel = "forced|os",
      description = "Whether a commit must reach the disk, or only the operating system.")
  private Durability durability = Durability.FORCED;

  @Option(names = "--seconds", paramLabel = "S", description = "Time to repeat each operation for.")
  private double seconds = 0.15;

  @Option(names = "--seed", paramLabel = "N", description = "Seed of the data and parameters.")
  private long seed = 1;

  @Option(names = "--dir", paramLabel = "DIR", description = "Where to make the data folders.")
  private Path dir = Path.of(System.getProperty("java.io.tmpdir"));

  @Mixin
  private Saving saving = new Saving();

  @Mixin
  private Lineup lineup = new Lineup();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  private final CommandLine command = new CommandLine(this);

  @Override
  public String name() {
    return "bennu-bench";
  }

  @Override
  public int run(PrintWriter out, PrintWriter err, String... args) {
    // DriverManager looks for drivers there, and the jar's private loader has none of the peers'.
    Thread.currentThread().setContextClassLoader(Bench.class.getClassLoader());
    return command
        .setOut(out)
        .setErr(err)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((e, failed, parsed) -> {
          err.println("FAILED " + e);
          return 1;
        })
        .execute(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Job job = job();
    List<Operation> chosen = chosen();
    List<Contestant> contestants = lineup.contestants(command);
    PrintWriter err = command.getErr();
    Instant start = Instant.now();
    Round round = new Round(job, chosen, Floors.measure(dir, job.box().multipliedBy(FLOOR_BOXES)));
    Run run = save(round, start);
    for (Contestant contestant : contestants) {
      Instant turn = Instant.now();
      Pattern titles = operations == null ? contestant.subset().titles(rows) : operations;
      Set<String> own = chosen.stream()
          .map(Operation::title)
          .filter(titles.asPredicate())
          .collect(Collectors.toSet());
      round.add(contestant.name(), contestant.run(job, own, dir, err));
      run = save(round, start);
      err.printf(
          "%s took %s s; %s s so far%n",
          contestant.name(), since(turn).toSeconds(), since(start).toSeconds());
    }
    command.getOut().print(new Report(List.of(run)).markdown());
    command.getOut().flush();
    List<Figure> failed = run.figures().stream()
        .filter(figure -> figure.status() == Status.FAILED)
        .toList();
    failed.forEach(figure ->
        err.printf("FAILED %s: %s: %s%n", figure.contestant(), figure.operation(), figure.note()));
    return failed.isEmpty() ? 0 : 1;
  }

  private Run save(Round round, Instant start) throws IOException {
    String name = String.format(Locale.ROOT, "%,d rows", rows);
    return saving.save(name, round.setting(since(start)), round.figures());
  }

  private static Duration since(Instant start) {
    return Duration.between(start, Instant.now());
  }

  private List<Operation> chosen() {
    List<Operation> chosen = Workload.OPERATIONS.stream()
        .filter(operation ->
            operations == null || operations.matcher(operation.title()).find())
        .toList();
    if (chosen.isEmpty()) {
      throw new ParameterException(
          command,
          "--operations matches none of: "
              + Workload.OPERATIONS.stream().map(Operation::title).collect(joining("; ")));
    }
    return chosen;
  }

  private Job job() {
    if (rows < Job.MIN_ROWS || scale < MIN_SCALE || seconds < MIN_SECONDS) {
      throw new ParameterException(
          command,
          "--rows must be at least %s, --scale at least %s, and --seconds at least %s"
              .formatted(Job.MIN_ROWS, MIN_SCALE, MIN_SECONDS));
    }
    Duration box = Duration.ofNanos((long) (seconds * 1e9));
    return new Job(rows, scale, seed, box, durability == Durability.FORCED);
  }
}
