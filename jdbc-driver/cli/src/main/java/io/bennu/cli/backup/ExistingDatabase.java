package io.bennu.cli.backup;

import io.bennu.api.error.SqlError;
import io.bennu.cli.Credentials;
import io.bennu.engine.backup.BackupCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Connects without creating a database. A mistyped URL would otherwise give an empty one, which
 * checks clean and backs up well.
 */
public final class ExistingDatabase {
  static final String URL_FORMS = "jdbc:bennu://HOST:PORT or jdbc:bennu:file:PATH";

  private static final String FILE = "jdbc:bennu:file:";

  private ExistingDatabase() {}

  public static Connection open(String url, Credentials credentials)
      throws IOException, SQLException {
    if (url.startsWith(FILE)) {
      Path folder = Path.of(url.substring(FILE.length()).split(";", 2)[0]);
      if (!isDatabase(folder)) {
        throw SqlError.CANNOT_CONNECT.with(
            BackupCheck.isBackup(folder)
                ? folder + " is a backup, and not a database. Restore it first."
                : "There is no database in '" + folder + "'. Check the path.");
      }
    }
    return credentials.open(url);
  }

  /** Refuses a database's folder where that of a backup is expected. */
  static void refuseWithoutUrl(Path folder) {
    if (isDatabase(folder)) {
      throw SqlError.BAD_ARGUMENT.with(
          folder + " is a database, and not a backup. Name it as " + FILE + folder + ".");
    }
  }

  /** One that has lost some of its files is opened too, for the error that names them. */
  private static boolean isDatabase(Path folder) {
    return Files.exists(folder.resolve("bennu.format")) || Files.exists(folder.resolve("entries"));
  }
}
