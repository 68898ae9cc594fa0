package io.bennu.cli.load;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.cli.Connections;
import io.bennu.cli.Credentials;
import io.bennu.cli.Help;
import io.bennu.cli.Streams;
import io.bennu.cli.Text;
import io.bennu.cli.files.Progress;
import io.bennu.cli.files.TableNames;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Opens what a {@link Load} needs, and reports the outcome. */
@Command(
    name = "load",
    sortOptions = false,
    description = {
      "Loads CSV, TSV or JSON Lines, gzipped or not, into a table.",
      "It is one commit, so a bad row or a crash loads nothing."
    })
public final class LoadCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(index = "0", paramLabel = "URL", description = Connections.URL_FORMS)
  String url = "";

  @Parameters(index = "1", paramLabel = "TABLE", description = "Named as in SQL.")
  String table = "";

  @Parameters(index = "2", paramLabel = "FILE", description = "Or - for standard input.")
  String file = "";

  @Mixin
  LoadOptions options = new LoadOptions();

  @Mixin
  Progress progress;

  @Mixin
  Credentials credentials;

  @Mixin
  Help help = new Help();

  @Spec
  @Nullable
  CommandSpec spec;

  public LoadCommand(Streams streams) {
    this.streams = streams;
    credentials = new Credentials(streams);
    progress = new Progress(streams);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Optional<String> conflict = options.conflict(file);
    if (conflict.isPresent()) {
      throw new ParameterException(requireNonNull(spec).commandLine(), conflict.get());
    }
    if (!TableNames.isName(table)) {
      throw SqlError.SYNTAX.with(
          table + " is not a table name. Write NAME, SCHEMA.NAME or, as in SQL, \"Any name\".");
    }
    // Standard input is read first: it may come from a command that has the database open.
    try (Input input = Input.of(file, streams.in(), options.encoding, progress);
        Connection connection = credentials.open(url)) {
      Load.Outcome outcome = new Load(table, input, options, progress).run(connection);
      String skipped = outcome.rejected() == 0
          ? ""
          : " Saved " + Text.count(outcome.rejected(), "bad row") + " in " + options.rejects + ".";
      streams.out().write("Loaded " + Text.count(outcome.loaded(), "row") + " into " + table + ".");
      streams.out().write(skipped + "\n");
      streams.out().flush();
    }
    return ExitCode.OK;
  }
}
