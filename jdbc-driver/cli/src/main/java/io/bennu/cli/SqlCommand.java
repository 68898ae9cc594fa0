package io.bennu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = {
      "Runs SQL statements, and stops at the first error.",
      "With neither -e nor -f, it opens a shell on a terminal, or else reads standard input."
    })
final class SqlCommand implements Callable<Integer> {
  /** One {@code -e} or one {@code -f}. */
  static final class Source {
    @Option(names = "-e", paramLabel = "SQL", description = "Statements, separated by semicolons.")
    String sql = "";

    @Option(
        names = "-f",
        paramLabel = "FILE",
        description = "A UTF-8 file of statements, or - for standard input.")
    @Nullable
    File file;
  }

  /** What Java makes of an argument's bytes that are not text in the locale. */
  private static final char REPLACEMENT = (char) 0xFFFD;

  private final Streams streams;

  @Parameters(paramLabel = "URL", description = Connections.URL_FORMS)
  String url = "";

  @ArgGroup(multiplicity = "0..*")
  List<Source> sources = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "How to print results; table by default.")
  Format format = Format.TABLE;

  @Mixin
  Credentials credentials;

  @Mixin
  Help help = new Help();

  SqlCommand(Streams streams) {
    this.streams = streams;
    credentials = new Credentials(streams);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    try (Connection connection = credentials.open(url);
        ScriptRunner runner =
            new ScriptRunner(connection, Connections.inPhoenixMode(url), streams)) {
      runner.setFormat(format);
      if (!sources.isEmpty()) {
        for (Source source : sources) {
          run(runner, source);
        }
      } else if (streams.inIsTerminal() && streams.outIsTerminal()) {
        Shell.open(runner, streams);
        return ExitCode.OK;
      } else {
        runInput(runner);
      }
      if (runner.hasUncommittedWrites()) {
        throw SqlError.BAD_TRANSACTION_STATE.with(
            "The statements ended inside a transaction, so it was rolled back. Add a COMMIT.");
      }
    }
    return ExitCode.OK;
  }

  private void runInput(ScriptRunner runner) throws IOException, SQLException {
    runner.run("standard input", Text.reader(streams.in(), UTF_8));
  }

  private void run(ScriptRunner runner, Source source) throws IOException, SQLException {
    if (new File("-").equals(source.file)) {
      runInput(runner);
    } else if (source.file != null) {
      runner.run(source.file);
    } else if (source.sql.indexOf(REPLACEMENT) < 0) {
      runner.run("-e", new BufferedReader(new StringReader(source.sql)));
    } else {
      throw SqlError.BAD_CAST.with(
          "-e has characters that this locale cannot read. Set LC_ALL=C.UTF-8, or use -f.");
    }
  }
}
