package io.bennu.cli;

import picocli.CommandLine.Option;

/** The option that every command has, except {@code bench}, which passes it on. */
public final class Help {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean requested;
}
