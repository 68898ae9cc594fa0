package io.bennu.engine.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A database's folder, held by this process alone, in a format that this build can read. */
public final class DataFolder implements AutoCloseable {
  public static final int FORMAT_NUMBER = 1;

  /** The name of the file that marks a folder which a restore is filling. */
  public static final String UNFINISHED = "bennu.restoring";

  private static final String FORMAT = "Bennu format " + FORMAT_NUMBER;

  private final Path path;
  private final RandomAccessFile lockFile;

  private DataFolder(Path path, RandomAccessFile lockFile) {
    this.path = path;
    this.lockFile = lockFile;
  }

  /** Creates the folder if it is missing. */
  public static DataFolder open(Path path) {
    try {
      Files.createDirectories(path);
      DataFolder folder =
          new DataFolder(path, new RandomAccessFile(path.resolve("bennu.lock").toFile(), "rw"));
      try {
        folder.lock();
        folder.checkFormat();
        return folder;
      } catch (IOException | RuntimeException e) {
        folder.close();
        throw e;
      }
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  public Path pages() {
    return path.resolve("pages");
  }

  Path forcedWrites() {
    return path.resolve("bennu.forced");
  }

  Path entries() {
    return path.resolve("entries");
  }

  Path segmentList() {
    return path.resolve("bennu.segments");
  }

  Path log() {
    return path.resolve("commits");
  }

  private void lock() throws IOException {
    boolean locked;
    try {
      locked = lockFile.getChannel().tryLock() != null;
    } catch (OverlappingFileLockException e) {
      locked = false;
    }
    if (!locked) {
      throw SqlError.DATABASE_IN_USE.with(
          "The database in " + path
              + " is in use by another process. Stop that one, or share the database through `bennu server`.");
    }
  }

  private void checkFormat() throws IOException {
    if (Files.exists(path.resolve(UNFINISHED))) {
      throw SqlError.DAMAGED_DATA.with(
          "The restore into " + path + " did not finish. Empty that folder, and restore again.");
    }
    Path file = path.resolve("bennu.format");
    if (!Files.exists(file)) {
      if (Files.exists(pages()) || Files.exists(entries()) || Files.exists(log())) {
        throw SqlError.DAMAGED_DATA.with(
            file + " is missing. Restore it, or choose an empty folder.");
      }
      Path draft = path.resolve("bennu.format.new");
      try (RandomAccessFile out = new RandomAccessFile(draft.toFile(), "rws")) {
        out.write((FORMAT + "\n").getBytes(UTF_8));
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      forceNames(path);
    }
    String found = Files.readString(file).strip();
    if (!found.equals(FORMAT)) {
      throw SqlError.STORAGE_FAILURE.with(
          "The database in %s has the format %s, and this build reads '%s'. Use the release that wrote it, or a later one."
              .formatted(path, Values.toSql(found), FORMAT));
    }
    Files.createDirectories(pages());
    Files.createDirectories(entries());
    Files.createDirectories(log());
    forceNames(path);
  }

  /** Makes the names in a folder durable. Windows has no such call, and needs none. */
  public static void forceNames(Path folder) throws IOException {
    if (!System.getProperty("os.name").startsWith("Windows")) {
      try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }

  static BennuException failure(Path path, IOException e) {
    return SqlError.STORAGE_FAILURE.with(
        "Cannot use " + path + " (" + e + "). Check that it is a writable folder with free space.",
        e);
  }

  @Override
  public void close() {
    try {
      lockFile.close();
    } catch (IOException e) {
      throw failure(path, e);
    }
  }
}
