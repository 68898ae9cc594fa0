package io.bennu.cli;

import io.bennu.cli.backup.BackupCommand;
import io.bennu.cli.backup.CheckCommand;
import io.bennu.cli.backup.RestoreCommand;
import io.bennu.cli.copy.CopyCommand;
import io.bennu.cli.export.ExportCommand;
import io.bennu.cli.load.LoadCommand;
import io.bennu.cli.secure.SecureCommand;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Parses the arguments and runs a subcommand. The exit status is 0, 1 (failed) or 2 (usage). */
@Command(name = "bennu", description = "A SQL database for wide-column data.")
public final class Main {
  private static final List<String> COMMANDS = List.of(
      "demo", "sql", "load", "export", "copy", "server", "secure", "backup", "restore", "check",
      "bench");

  @Mixin
  Help help = new Help();

  private Main() {}

  public static void main(String[] args) {
    // No option has one of these types, and picocli would load each of them.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    Connections.prepareFor(args);
    System.exit(run(Streams.ofProcess(), args));
  }

  /** Runs one command on the given streams, none of them a terminal, and returns its status. */
  public static int run(InputStream in, OutputStream out, OutputStream err, String... args) {
    return run(new Streams(in, out, err, stream -> false), args);
  }

  static int run(Streams streams, String... args) {
    Optional<String> refusal = SecretArguments.refusal(args);
    if (refusal.isPresent()) {
      streams.err().println("bennu: " + refusal.get() + ".");
      return ExitCode.USAGE;
    }
    CommandLine command = withSubcommands(streams, args)
        .setOut(new PrintWriter(streams.out(), true))
        .setErr(streams.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, arguments) -> misused(e, arguments))
        .setExecutionExceptionHandler((e, failed, parsed) -> failed(e, streams));
    try {
      return command.execute(args);
    } catch (OutOfMemoryError e) {
      return failed(Failures.outOfMemory(), streams);
    }
  }

  /** Reading a command's annotations takes time, so only the named one is read if there is one. */
  private static CommandLine withSubcommands(Streams streams, String[] args) {
    boolean named = args.length > 0 && COMMANDS.contains(args[0]);
    CommandLine command = new CommandLine(named ? CommandSpec.create().name("bennu") : new Main());
    for (String name : named ? List.of(args[0]) : COMMANDS) {
      command.addSubcommand(subcommand(name, streams));
    }
    return command;
  }

  private static Object subcommand(String name, Streams streams) {
    return switch (name) {
      case "demo" -> new DemoCommand(streams);
      case "sql" -> new SqlCommand(streams);
      case "load" -> new LoadCommand(streams);
      case "export" -> new ExportCommand(streams);
      case "copy" -> new CopyCommand(streams);
      case "server" -> new ServerCommand(streams);
      case "secure" -> new SecureCommand(streams);
      case "backup" -> new BackupCommand(streams);
      case "restore" -> new RestoreCommand(streams);
      case "check" -> new CheckCommand(streams);
      default -> new BenchCommand(streams);
    };
  }

  private static int misused(ParameterException e, String[] args) {
    CommandLine command = e.getCommandLine();
    if (args.length == 0) {
      command.usage(command.getErr());
    } else {
      String name = command.getCommandSpec().qualifiedName();
      command.getErr().printf("%s: %s. See '%s --help'.%n", name, e.getMessage(), name);
    }
    return ExitCode.USAGE;
  }

  private static int failed(Exception e, Streams streams) {
    streams.err().println("bennu: " + Failures.describe(e));
    return ExitCode.SOFTWARE;
  }
}
