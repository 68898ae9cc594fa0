package io.bennu.bench.endurance;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command that holds the two runs. */
@Command(
    name = "endurance",
    description = "Runs Bennu for a long time, or on far more data than its heap holds.",
    subcommands = {SteadyState.class, LargerThanMemory.class})
public final class Endurance {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;
}
