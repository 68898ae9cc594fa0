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
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of a backup: a {@link Manifest}, and numbered packs of pieces end to end. One backup
 * may write them, or any number of restores read them. Only their owner may read what it creates.
 */
final class BackupFolder implements Closeable {
  static final String MANIFEST = "bennu.backup";

  private static final String DRAFT = MANIFEST + ".new";
  private static final String LOCK = MANIFEST + ".lock";
  private static final Pattern PACK = Pattern.compile("\\d{9}\\.pack");

  private final Path path;
  private final boolean created;
  private @Nullable FileChannel lock;

  private BackupFolder(Path path, boolean created) {
    this.path = path;
    this.created = created;
  }

  /** Creates the folder if it is missing. Refuses one that holds something else. */
  static BackupFolder toWrite(Path path) throws IOException {
    List<String> names = Folders.names(path);
    if (!names.isEmpty() && !names.contains(LOCK) && !names.contains(MANIFEST)) {
      throw SqlError.BAD_ARGUMENT.with(
          path + " is not a backup, and is not empty. Name a new or empty folder.");
    }
    BackupFolder folder = new BackupFolder(path, Folders.create(path));
    folder.lock(folder.create(path.resolve(LOCK)), false);
    return folder;
  }

  /** It writes nothing, so the folder may be read-only. */
  static BackupFolder toRead(Path path) throws IOException {
    BackupFolder folder = new BackupFolder(path, false);
    if (Folders.names(path).contains(LOCK)) {
      folder.lock(FileChannel.open(path.resolve(LOCK)), true);
    }
    return folder;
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
        DataFolder.permitted(path, "rw-------"));
  }

  /** Empty if no backup was ever finished here. */
  Optional<Manifest> manifest() throws IOException {
    Path file = path.resolve(MANIFEST);
    return Files.exists(file)
        ? Optional.of(Manifest.fromBytes(Files.readAllBytes(file), file))
        : Optional.empty();
  }

  Manifest requireManifest() throws IOException {
    return manifest()
        .orElseThrow(() -> SqlError.BAD_ARGUMENT.with(
            "%s holds no finished backup, as it has no file %s. Name a folder that `bennu backup` wrote."
                .formatted(path, MANIFEST)));
  }

  /** Writes a manifest that does not count yet. Its packs must have been forced. */
  void writeDraft(Manifest manifest) throws IOException {
    try (FileChannel draft = create(path.resolve(DRAFT))) {
      Channels.newOutputStream(draft).write(manifest.toBytes());
      draft.force(true);
    }
    DataFolder.forceNames(path);
  }

  /** Makes the draft the folder's backup, at one stroke. */
  void adoptDraft() throws IOException {
    Files.move(path.resolve(DRAFT), path.resolve(MANIFEST), StandardCopyOption.ATOMIC_MOVE);
    DataFolder.forceNames(path);
  }

  Path pack(int number) {
    return path.resolve(String.format(Locale.ROOT, "%09d.pack", number));
  }

  /** Deletes any draft, and every pack but these. */
  void keepOnly(Set<Integer> packs) throws IOException {
    for (String name : Folders.names(path)) {
      if (name.equals(DRAFT)
          || (PACK.matcher(name).matches()
              && !packs.contains(Integer.parseInt(name, 0, name.indexOf('.'), 10)))) {
        Files.delete(path.resolve(name));
      }
    }
  }

  /** A folder that was created for a backup which failed is deleted again. */
  @Override
  public void close() throws IOException {
    try (FileChannel unused = lock) {
      if (created && Folders.names(path).equals(List.of(LOCK))) {
        Files.delete(path.resolve(LOCK));
        Files.delete(path);
      }
    }
  }
}
