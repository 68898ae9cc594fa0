package io.bennu.engine.backup;

import io.bennu.api.error.SqlError;
import io.bennu.engine.disk.DataFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a backup: a {@link Manifest}, and numbered packs of pieces end to end. One backup
 * may write them, or any number of restores read them. Only their owner may read what it creates.
 */
final class BackupFolder implements Closeable {
  private static final String MANIFEST = "bennu.backup";
  private static final String DRAFT = MANIFEST + ".new";
  private static final String LOCK = MANIFEST + ".lock";
  private static final Pattern PACK = Pattern.compile("\\d{9}\\.pack");

  /** What a file system or a desktop leaves in a folder that its user takes for empty. */
  private static final Set<String> LITTER = Set.of("lost+found", ".DS_Store", "Thumbs.db");

  private final Path path;
  private @Nullable FileChannel lock;

  private BackupFolder(Path path) {
    this.path = path;
  }

  /** Creates the folder if it is missing. Refuses one that holds something else. */
  static BackupFolder toWrite(Path path) throws IOException {
    if (!Files.exists(path.resolve(LOCK)) && !Files.exists(path.resolve(MANIFEST))) {
      requireEmpty(path, "is not a backup, and");
    }
    createDurably(path, ownerOnly(path, "rwx------"));
    BackupFolder folder = new BackupFolder(path);
    folder.lock(folder.create(path.resolve(LOCK)), false);
    return folder;
  }

  /** It writes nothing, so the folder may be read-only. */
  static BackupFolder toRead(Path path) throws IOException {
    BackupFolder folder = new BackupFolder(path);
    if (Files.exists(path.resolve(LOCK))) {
      folder.lock(FileChannel.open(path.resolve(LOCK)), true);
    }
    return folder;
  }

  /** The path may also be missing. The words come between it and "is not empty". */
  static void requireEmpty(Path path, String words) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw SqlError.BAD_ARGUMENT.with(path + " is a file. Name a new or empty folder.");
    } else if (Files.exists(path) && !contents(path).isEmpty()) {
      throw SqlError.BAD_ARGUMENT.with(
          (path + " " + words).strip() + " is not empty. Name a new or empty folder.");
    }
  }

  /** What a folder holds, but for litter. */
  static List<Path> contents(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> !LITTER.contains(file.getFileName().toString()))
          .toList();
    }
  }

  /** Creates a folder and those above it, if missing, so that a loss of power leaves them. */
  static void createDurably(Path folder, FileAttribute<?>... attributes) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createDurably(parent);
      Files.createDirectories(folder, attributes);
      DataFolder.forceNames(parent);
    }
  }

  private static FileAttribute<?>[] ownerOnly(Path path, String permissions) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  private void lock(FileChannel file, boolean shared) throws IOException {
    try {
      lock = file.tryLock(0, Long.MAX_VALUE, shared) == null ? null : file;
    } catch (OverlappingFileLockException e) {
      lock = null;
    } finally {
      if (lock == null) {
        file.close();
      }
    }
    if (lock == null) {
      throw SqlError.DATABASE_IN_USE.with(
          "Another backup or restore is using " + path + ". Wait for it to end.");
    }
  }

  /** An empty file, in the place of any that has the name. */
  FileChannel create(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE,
            StandardOpenOption.TRUNCATE_EXISTING),
        ownerOnly(path, "rw-------"));
  }

  /** Empty if no backup was ever finished here. */
  Optional<Manifest> manifest() throws IOException {
    Path file = path.resolve(MANIFEST);
    return Files.exists(file)
        ? Optional.of(Manifest.fromBytes(Files.readAllBytes(file), file))
        : Optional.empty();
  }

  /** Makes this the folder's backup, at one stroke. Its packs must have been forced. */
  void replace(Manifest manifest) throws IOException {
    try (FileChannel draft = create(path.resolve(DRAFT))) {
      Channels.newOutputStream(draft).write(manifest.toBytes());
      draft.force(true);
    }
    DataFolder.forceNames(path);
    Files.move(path.resolve(DRAFT), path.resolve(MANIFEST), StandardCopyOption.ATOMIC_MOVE);
    DataFolder.forceNames(path);
  }

  Path pack(int number) {
    return path.resolve(String.format(Locale.ROOT, "%09d.pack", number));
  }

  /** Deletes every pack but these. */
  void keepPacks(Set<Integer> used) throws IOException {
    for (Path file : contents(path)) {
      String name = file.getFileName().toString();
      if (PACK.matcher(name).matches()
          && !used.contains(Integer.parseInt(name, 0, name.indexOf('.'), 10))) {
        Files.delete(file);
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (lock != null) {
      lock.close();
    }
  }
}
