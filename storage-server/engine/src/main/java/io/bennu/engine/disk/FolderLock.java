package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps everyone else, in this process or another, from opening a database's folder. */
final class FolderLock implements Closeable {
  /** Closing a file ends all of the process's locks on it, so a refusal here must not open it. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path realPath;
  private final RandomAccessFile file;

  FolderLock(Path folder) throws IOException {
    this.realPath = folder.toRealPath();
    if (!HELD.add(realPath)) {
      throw inUse(folder);
    }
    try {
      this.file = lock(folder);
    } catch (IOException | RuntimeException e) {
      HELD.remove(realPath);
      throw e;
    }
  }

  private static RandomAccessFile lock(Path folder) throws IOException {
    RandomAccessFile file = new RandomAccessFile(folder.resolve("bennu.lock").toFile(), "rw");
    boolean locked = false;
    try {
      locked = file.getChannel().tryLock() != null;
    } catch (OverlappingFileLockException ignored) {
      // A copy of this class in another class loader has it.
    } finally {
      if (!locked) {
        file.close();
      }
    }
    if (!locked) {
      throw inUse(folder);
    }
    return file;
  }

  private static BennuException inUse(Path folder) {
    return SqlError.DATABASE_IN_USE.with(
        "The database in " + folder
            + " is in use by another process. Stop that one, or share the database through `bennu server`.");
  }

  @Override
  public void close() throws IOException {
    if (file.getFD().valid()) {
      try {
        file.close();
      } finally {
        HELD.remove(realPath);
      }
    }
  }
}
