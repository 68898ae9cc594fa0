package io.bennu.engine.backup;

import io.bennu.api.error.SqlError;
import io.bennu.engine.disk.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The folders that a user names as the target of a backup or a restore. */
final class Folders {
  /** What a file system or a desktop leaves in a folder that its user takes for empty. */
  private static final Set<String> LITTER = Set.of("lost+found", ".DS_Store", "Thumbs.db");

  private Folders() {}

  /** What a folder holds, but for litter. None if it is missing. */
  static List<String> names(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    } else if (!Files.isDirectory(folder)) {
      throw SqlError.BAD_ARGUMENT.with(folder + " is a file. Name a folder.");
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> !LITTER.contains(name))
          .toList();
    }
  }

  /** Creates a missing folder, durably and for its owner alone. Returns whether it was missing. */
  static boolean create(Path folder) throws IOException {
    return create(folder, DataFolder.permitted(folder, "rwx------"));
  }

  private static boolean create(Path folder, FileAttribute<?>[] attributes) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent == null || Files.isDirectory(folder)) {
      return false;
    }
    create(parent, new FileAttribute<?>[0]);
    Files.createDirectories(folder, attributes);
    DataFolder.forceNames(parent);
    return true;
  }
}
