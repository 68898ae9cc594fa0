package io.bennu.cli.backup;

import io.bennu.cli.Credentials;
import io.bennu.cli.Help;
import io.bennu.cli.Streams;
import io.bennu.cli.Text;
import io.bennu.cli.files.Progress;
import io.bennu.engine.backup.Backup;
import io.bennu.jdbc.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Copies a database into a folder on this machine. */
@Command(
    name = "backup",
    sortOptions = false,
    description = "Copies a database while it runs. Run again, it copies only what has changed.")
public final class BackupCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(index = "0", paramLabel = "URL", description = ExistingDatabase.URL_FORMS)
  String url = "";

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      description = "On this machine: new, empty, or an earlier backup of that database.")
  Path folder = Path.of("");

  @Mixin
  Progress progress;

  @Mixin
  Credentials credentials;

  @Mixin
  Help help = new Help();

  public BackupCommand(Streams streams) {
    this.streams = streams;
    credentials = new Credentials(streams);
    progress = new Progress(streams);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Backup.Outcome outcome;
    try (Connection connection = ExistingDatabase.open(url, credentials);
        ByteBar bar = new ByteBar(progress, "Backing up")) {
      outcome = Backup.run(Stores.of(connection), folder, bar);
    }
    if (outcome.mendedPieces() > 0) {
      progress.println(
          "The earlier backup had " + Text.count(outcome.mendedPieces(), "damaged piece")
              + ", now copied again. Check the disk that holds " + folder + ".");
    }
    Reports.println(
        streams,
        "Backed up the state of %s to %s: copied %s of %s."
            .formatted(
                Reports.time(outcome.time()),
                folder,
                Reports.size(outcome.copiedBytes()),
                Reports.size(outcome.allBytes())));
    return ExitCode.OK;
  }
}
