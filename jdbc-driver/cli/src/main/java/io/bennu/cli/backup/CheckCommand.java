package io.bennu.cli.backup;

import io.bennu.api.admin.CheckReport;
import io.bennu.api.admin.CheckRequest;
import io.bennu.cli.Credentials;
import io.bennu.cli.Help;
import io.bennu.cli.Streams;
import io.bennu.engine.backup.BackupCheck;
import io.bennu.jdbc.Stores;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Looks for damage, and fails if there is any. */
@Command(
    name = "check",
    sortOptions = false,
    description = "Verifies checksums, key order, constraints, and indexes against their tables.")
public final class CheckCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(
      index = "0",
      paramLabel = "URL",
      description = ExistingDatabase.URL_FORMS + ", or the folder of a backup.")
  String url = "";

  @Mixin
  Credentials credentials;

  @Mixin
  Help help = new Help();

  public CheckCommand(Streams streams) {
    this.streams = streams;
    credentials = new Credentials(streams);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    if (!url.startsWith("jdbc:") && new File(url).isDirectory()) {
      ExistingDatabase.refuseWithoutUrl(Path.of(url));
      Reports.printForBackup(streams, BackupCheck.run(Path.of(url)));
    } else {
      try (Connection connection = ExistingDatabase.open(url, credentials)) {
        Reports.print(streams, (CheckReport) Stores.of(connection).administer(new CheckRequest()));
      }
    }
    return ExitCode.OK;
  }
}
