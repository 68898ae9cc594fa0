package io.bennu.bench;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.bennu.bench.client.Job;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Outcome;
import io.bennu.bench.endurance.Endurance;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command. As a {@link ToolProvider}, it is found without being part of the product's jar. */
@Command(
    name = "bennu bench",
    description = "Races Bennu against other databases through JDBC, and compares the answers.",
    subcommands = {StartRace.class, Endurance.class},
    sortOptions = false,
    showDefaultValues = true)
public final class Bench implements ToolProvider, Callable<Integer> {
  private enum Durability {
    FORCED,
    OS
  }

  private static final int MIN_ROWS = 2_000;
  private static final double MIN_SCALE = 0.01;

  @Option(names = "--rows", paramLabel = "N", description = "Rows in the table.")
  private int rows = 2_000_000;

  @Option(names = "--scale", paramLabel = "S", description = "Scale of TPC-H.")
  private double scale = 0.1;

  @Option(
      names = "--operations",
      paramLabel = "REGEX",
      description = "Only the operations whose name contains a match.")
  private Pattern operations = Pattern.compile(".*");

  @Option(
      names = "--durability",
      paramLabel = "forced|os",
      description = "Whether a commit must reach the disk, or only the operating system.")
  private Durability durability = Durability.FORCED;

  @Option(names = "--seconds", paramLabel = "S", description = "Time to repeat each operation for.")
  private double seconds = 1;

  @Option(names = "--seed", paramLabel = "N", description = "Seed of the data and parameters.")
  private long seed = 1;

  @Option(names = "--dir", paramLabel = "DIR", description = "Where to make the data folders.")
  private Path dir = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--files", description = "Races the loaders of a CSV file instead.")
  private boolean files;

  @Option(names = "--avatica", description = "Races the Avatica server instead.")
  private boolean avatica;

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
  public Integer call() throws IOException, InterruptedException, SQLException {
    Job job = job();
    if (avatica) {
      return new AvaticaRace(rows, job.box()).run(dir, command.getOut()) ? 0 : 1;
    }
    List<Contestant> contestants = lineup.contestants(command);
    if (files) {
      new FileRace(job, dir).run(contestants, command.getOut());
      return 0;
    }
    PrintWriter err = command.getErr();
    Floors floors = Floors.measure(dir, job.box());
    Map<Contestant, Outcome> outcomes = new LinkedHashMap<>();
    List<String> failures = new ArrayList<>();
    for (Contestant contestant : contestants) {
      try {
        outcomes.put(contestant, contestant.run(job, dir, err));
      } catch (IOException e) {
        failures.add(contestant.name() + ": " + e.getMessage());
      }
    }
    failures.addAll(Referee.failures(outcomes));
    command.getOut().print(new Report(job, floors, outcomes, failures).markdown());
    command.getOut().flush();
    failures.forEach(failure -> err.println("FAILED " + failure));
    return failures.isEmpty() ? 0 : 1;
  }

  private Job job() {
    Set<Operation> chosen = Arrays.stream(Operation.values())
        .filter(operation -> operations.matcher(operation.title()).find())
        .collect(toUnmodifiableSet());
    if (chosen.isEmpty()) {
      List<String> titles =
          Arrays.stream(Operation.values()).map(Operation::title).toList();
      throw new ParameterException(
          command, "--operations matches none of: " + String.join("; ", titles));
    }
    if (rows < MIN_ROWS || scale < MIN_SCALE || seconds <= 0) {
      throw new ParameterException(
          command,
          "--rows must be at least %d, --scale at least %s, and --seconds above 0"
              .formatted(MIN_ROWS, MIN_SCALE));
    }
    Duration box = Duration.ofNanos((long) (seconds * 1e9));
    return new Job(rows, scale, seed, box, durability == Durability.FORCED, chosen);
  }
}
