package io.bennu.engine.disk;

import io.bennu.api.error.SqlError;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fills an empty folder with a database's entries and log. Until {@link #finish}, a mark in the
 * folder keeps it from being opened, also after a crash, and closing empties it again.
 */
public final class NewFolder implements AutoCloseable {
  /** All that a database has in its folder, but for the lock and the mark. */
  private static final Pattern DATA =
      Pattern.compile("bennu\\.(?!lock$|restoring$).*|commits|entries|pages");

  private final Path path;
  private final DataFolder folder;
  private final KeyValueStore entries;
  private boolean finished;

  public NewFolder(Path path) {
    this.path = path;
    this.folder = DataFolder.open(path, new SystemFiles(), FileSizes.DEFAULT, () -> claim(path));
    try {
      this.entries = new FileStore(new RocksStore(folder), folder);
    } catch (RuntimeException | Error e) {
      folder.close();
      throw e;
    }
  }

  /** Refuses a folder that has these names in it, unless a restore left them unfinished. */
  public static void requireVacant(Path path, List<String> names) {
    if (!names.contains(DataFolder.UNFINISHED) && !List.of("bennu.lock").containsAll(names)) {
      throw SqlError.BAD_ARGUMENT.with(path + " is not empty. Name a new or empty folder.");
    }
  }

  /** The mark comes before any other file, or a crash could leave an empty database that opens. */
  private static void claim(Path path) {
    try {
      if (!Files.exists(path.resolve(DataFolder.UNFINISHED))) {
        requireVacant(path, dataIn(path));
        Files.createFile(path.resolve(DataFolder.UNFINISHED));
      }
      deleteData(path);
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }

  private static List<String> dataIn(Path path) {
    return DataFolder.names(path).stream().filter(DATA.asMatchPredicate()).toList();
  }

  private static void deleteData(Path path) throws IOException {
    for (String name : dataIn(path)) {
      try (Stream<Path> files = Files.walk(path.resolve(name))) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
    DataFolder.forceNames(path);
  }

  public void write(Edits edits) {
    entries.write(edits, false);
  }

  /** Writes a whole segment of the log. */
  public void writeSegment(long number, byte[] records) {
    Path segment = folder.log().resolve(LogFiles.fileName(number));
    try (FileOutputStream out = new FileOutputStream(segment.toFile())) {
      out.write(records);
      out.getFD().sync();
    } catch (IOException e) {
      throw DataFolder.failure(segment, e);
    }
  }

  /** Makes all of it durable, and lets it be opened once this is closed. */
  public void finish() {
    entries.write(new Edits(), true);
    try {
      DataFolder.forceNames(folder.log());
      finished = true;
      Files.delete(path.resolve(DataFolder.UNFINISHED));
      DataFolder.forceNames(path);
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }

  @Override
  public void close() {
    try (folder) {
      try {
        entries.close();
      } finally {
        if (!finished) {
          deleteData(path);
          Files.delete(path.resolve(DataFolder.UNFINISHED));
        }
      }
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }
}
