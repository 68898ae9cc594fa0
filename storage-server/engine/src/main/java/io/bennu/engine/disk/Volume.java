package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The disk under one database: how its files are reached, whether it has room for a write, and
 * whether it can still be trusted with one. Any thread may call it.
 */
final class Volume {
  /** What a write is for. Those that can free space may go on after the others are refused. */
  enum Purpose {
    COMMIT(64),
    PAGES(32),
    MOVE(4),
    ENTRIES(1);

    /** The shares of the disk that it must leave free. */
    private final int shares;

    Purpose(int shares) {
      this.shares = shares;
    }
  }

  private static final System.Logger LOG = System.getLogger(Volume.class.getName());
  private static final long MAX_SHARE_BYTES = 512 << 10;

  /** So commits leave an eighth of a small disk. */
  private static final int SHARES_OF_DISK = 512;

  private final Path folder;
  private final FileAccess files;
  private final long shareBytes;
  private volatile @Nullable Exception stoppedBy;

  /** Whether the disk was too full for any commit when it was last asked. */
  private final AtomicBoolean full = new AtomicBoolean();

  Volume(Path folder, FileAccess files) {
    this.folder = folder;
    this.files = files;
    this.shareBytes = Math.min(MAX_SHARE_BYTES, files.totalBytes(folder) / SHARES_OF_DISK);
  }

  FileAccess files() {
    return files;
  }

  /** A disk that does not tell its size is taken to have room. */
  boolean hasRoom(Purpose purpose, long bytes) {
    if (shareBytes == 0) {
      return true;
    }
    long free = files.freeBytes(folder);
    noteFull(free < needed(Purpose.COMMIT, 0));
    return free >= needed(purpose, bytes);
  }

  /** Whether even the smallest commit would be refused. */
  boolean isFull() {
    return !hasRoom(Purpose.COMMIT, 0);
  }

  private void noteFull(boolean now) {
    if (full.compareAndSet(!now, now)) {
      LOG.log(
          System.Logger.Level.WARNING,
          "The disk of " + folder
              + (now ? " is full. Writes are refused until there is room." : " has room again."));
    }
  }

  private long needed(Purpose purpose, long bytes) {
    return purpose.shares * shareBytes + bytes;
  }

  void requireRoom(Purpose purpose, long bytes) {
    requireTrusted();
    if (!hasRoom(purpose, bytes)) {
      throw SqlError.DISK_FULL.with(
          "The disk of %s is full: %d KB are free, and this write needs %d KB to be. Nothing was written. Free some space and try again. Reads still work."
              .formatted(folder, files.freeBytes(folder) >> 10, needed(purpose, bytes) >> 10));
    }
  }

  /**
   * After a failed force, the system may have dropped the bytes and yet report success the next
   * time. So that stops all writing.
   */
  void force(FileAccess.OpenFile file) {
    requireTrusted();
    try {
      file.force();
    } catch (IOException e) {
      throw stop(e);
    }
  }

  /** As {@link #force}. */
  void forceNames(Path parent) {
    requireTrusted();
    try {
      files.forceNames(parent);
    } catch (IOException e) {
      throw stop(e);
    }
  }

  /** Refuses every later write, as what the disk holds is no longer known. Returns the refusal. */
  BennuException stop(Exception cause) {
    if (stoppedBy == null) {
      stoppedBy = cause;
      LOG.log(System.Logger.Level.ERROR, refusal(cause).getMessage());
    }
    return refusal(cause);
  }

  void requireTrusted() {
    Exception cause = stoppedBy;
    if (cause != null) {
      throw refusal(cause);
    }
  }

  private BennuException refusal(Exception cause) {
    return SqlError.STORAGE_FAILURE.with(
        "The disk of %s could not make a write durable (%s), so the database takes no more writes. Repair the disk and open the database again. Reads still work."
            .formatted(folder, cause.getMessage()),
        cause);
  }
}
