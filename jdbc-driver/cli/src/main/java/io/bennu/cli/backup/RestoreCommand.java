package io.bennu.cli.backup;

import io.bennu.api.Store;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.admin.CheckRequest;
import io.bennu.cli.Help;
import io.bennu.cli.Streams;
import io.bennu.cli.files.Progress;
import io.bennu.engine.Engine;
import io.bennu.engine.backup.Restore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Makes a database from a backup, then opens and checks it. */
@Command(
    name = "restore",
    sortOptions = false,
    description = "Makes a database from a backup, and checks it.")
public final class RestoreCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(index = "0", paramLabel = "BACKUP", description = "A folder that backup wrote.")
  Path backup = Path.of("");

  @Parameters(index = "1", paramLabel = "DIR", description = "For the database: new or empty.")
  Path folder = Path.of("");

  @Mixin
  Progress progress;

  @Mixin
  Help help = new Help();

  public RestoreCommand(Streams streams) {
    this.streams = streams;
    progress = new Progress(streams);
  }

  @Override
  public Integer call() throws IOException {
    Instant time;
    try (ByteBar bar = new ByteBar(progress, "Restoring")) {
      time = Restore.run(backup, folder, bar);
    }
    Reports.println(streams, "Restored the state of " + Reports.time(time) + " to " + folder + ".");
    try (Engine engine = Engine.open(folder);
        Store store = engine.connect()) {
      Reports.print(streams, (CheckReport) store.administer(new CheckRequest()));
    }
    return ExitCode.OK;
  }
}
