package io.bennu.engine.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** A database's folder, held by this process alone, in a format that this build can read. */
public final class DataFolder implements AutoCloseable {
  public static final int FORMAT_NUMBER = 1;

  /** The name of the file that marks a folder which a restore is filling. */
  static final String UNFINISHED = "bennu.restoring";

  private static final String FORMAT = "Bennu format " + FORMAT_NUMBER;

  private final Path path;
  private final Volume volume;
  private final FileSizes sizes;
  private final FolderLock lock;

  private DataFolder(Path path, FileAccess files, FileSizes sizes) throws IOException {
    this.sizes = sizes;
    this.path = path;
    this.volume = new Volume(path, files);
    this.lock = new FolderLock(path);
  }

  /** Creates the folder if it is missing. */
  public static DataFolder open(Path path) {
    return open(path, new SystemFiles(), FileSizes.DEFAULT);
  }

  static DataFolder open(Path path, FileAccess files, FileSizes sizes) {
    return open(path, files, sizes, () -> requireFinished(path));
  }

  /** The step runs once the folder is held, and before anything in it is read. */
  static DataFolder open(Path path, FileAccess files, FileSizes sizes, Runnable onceHeld) {
    // RocksDB gets its path in JNI's form of UTF-8, which spells those characters differently.
    if (path.toString().codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
      throw SqlError.CANNOT_CONNECT.with(
          "The path " + path
              + " has a character beyond U+FFFF, such as an emoji, which RocksDB cannot open. Choose another folder.");
    }
    try {
      Files.createDirectories(path);
      DataFolder folder = new DataFolder(path, files, sizes);
      try {
        onceHeld.run();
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

  public Path path() {
    return path;
  }

  FileSizes sizes() {
    return sizes;
  }

  Volume volume() {
    return volume;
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

  /** Whether it has a page file or a segment of the log. */
  boolean holdsRows() {
    return !names(pages()).isEmpty() || !names(log()).isEmpty();
  }

  /** In order. */
  static List<String> names(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  private static void requireFinished(Path path) {
    if (Files.exists(path.resolve(UNFINISHED))) {
      throw SqlError.DAMAGED_DATA.with(
          "The restore into " + path + " did not finish. Run `bennu restore` again.");
    }
  }

  private void checkFormat() throws IOException {
    Path file = path.resolve("bennu.format");
    if (!Files.exists(file)) {
      if (Files.exists(pages()) || Files.exists(entries()) || Files.exists(log())) {
        throw SqlError.DAMAGED_DATA.with(
            file + " is missing. Restore it, or choose an empty folder.");
      }
      create(file);
    }
    String found = new String(Files.readAllBytes(file), UTF_8).strip();
    if (!found.matches("Bennu format \\d+")) {
      throw damaged(file + " is damaged.");
    }

    if (!found.equals(FORMAT)) {
      throw SqlError.STORAGE_FAILURE.with(
          "The database in %s has the format %s, and this build reads '%s'. Use the release that wrote it, or a later one."
              .formatted(path, Values.toSql(found), FORMAT));
    }
    // Whoever can read these has every row, without a log-in.
    for (Path folder : List.of(pages(), entries(), log())) {
      Files.createDirectories(folder, permitted(folder, "rwx------"));
    }
    volume.forceNames(path);
  }

  private void create(Path formatFile) throws IOException {
    Path draft = path.resolve("bennu.format.new");
    byte[] line = (FORMAT + "\n").getBytes(UTF_8);
    try (FileAccess.OpenFile out = volume.files().open(draft)) {
      out.write(0, line, 0, line.length);
      volume.force(out);
    }
    // The folder, and any above it, may be as new as the database.
    for (Path parent = path.toAbsolutePath().getParent();
        parent != null && Files.isWritable(parent) && Files.isReadable(parent);
        parent = parent.getParent()) {
      try {
        volume.files().forceNames(parent);
      } catch (IOException e) {
        // Another kind of file system, which holds no folder that was made for this database.
        break;
      }
    }
    volume.files().move(draft, formatFile);
    volume.forceNames(path);
  }

  /** The attributes of a new file with these permissions, where the file system has any. */
  public static FileAttribute<?>[] permitted(Path path, String permissions) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  /** Makes the names in any folder durable. */
  public static void forceNames(Path folder) throws IOException {
    new SystemFiles().forceNames(folder);
  }

  /** For a file that only helps to notice damage to others. */
  static void warnOfUnreadableNote(Path file) {
    System.getLogger(DataFolder.class.getName())
        .log(
            System.Logger.Level.WARNING,
            file + " is damaged, or was torn by a crash. It holds no data, and is written anew.");
  }

  static BennuException damaged(String problem) {
    return SqlError.DAMAGED_DATA.with(problem + " Restore the folder from a copy.");
  }

  static BennuException failure(Path path, IOException e) {
    return FileErrors.of(e)
        .with(
            "Cannot use " + path + " (" + e
                + "). Check that it is a writable folder with free space.",
            e);
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw failure(path, e);
    }
  }
}
