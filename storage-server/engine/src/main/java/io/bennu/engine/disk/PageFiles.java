package io.bennu.engine.disk;

import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbered files in a folder. The newest is appended to; the others never change, and are deleted
 * whole. Any thread may call it.
 */
final class PageFiles implements AutoCloseable {
  private static final String SUFFIX = ".pages";

  /** The JDK copies each write to native memory. */
  private static final int MAX_WRITE_BYTES = 256 << 10;

  private final Path folder;
  private final int fileBytes;
  private final PageReader reader = new PageReader(this::path);

  /** Those with bytes that may not be forced. All but the newest are closed once they are. */
  private final List<RandomAccessFile> unforced = new ArrayList<>();

  private final Object forcing = new Object();
  private @Nullable RandomAccessFile newest;
  private int newestNumber;
  private int newestSize;
  private boolean hasNewName;
  private boolean closed;
  private @Nullable IOException failedForce;

  /** A file takes no more once it has {@code fileBytes}. */
  PageFiles(Path folder, int fileBytes) {
    this.folder = folder;
    this.fileBytes = fileBytes;
    this.newestNumber = sizes().keySet().stream().mapToInt(file -> file).max().orElse(0);
  }

  Path path(int file) {
    return folder.resolve(String.format(Locale.ROOT, "%08d%s", file, SUFFIX));
  }

  /** By the number of each file. */
  Map<Integer, Long> sizes() {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths
          .filter(path -> path.getFileName().toString().matches("\\d{8,9}\\" + SUFFIX))
          .collect(Collectors.toMap(
              path -> Integer.parseInt(path.getFileName().toString().replace(SUFFIX, "")),
              path -> path.toFile().length()));
    } catch (IOException e) {
      throw DataFolder.failure(folder, e);
    }
  }

  /** Refused once closed, when the next file's number may belong to another opening. */
  synchronized Place append(byte[] bytes) {
    if (closed) {
      throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
    }
    try {
      if (newest == null || (long) newestSize + bytes.length > fileBytes) {
        seal();
        newest = new RandomAccessFile(path(++newestNumber).toFile(), "rw");
        newestSize = 0;
        hasNewName = true;
      }
      if (!unforced.contains(newest)) {
        unforced.add(newest);
      }
      newest.seek(newestSize);
      for (int at = 0; at < bytes.length; at += MAX_WRITE_BYTES) {
        newest.write(bytes, at, Math.min(MAX_WRITE_BYTES, bytes.length - at));
      }
      newestSize += bytes.length;
      return new Place(newestNumber, newestSize - bytes.length, bytes.length);
    } catch (IOException e) {
      throw DataFolder.failure(folder, e);
    }
  }

  /** Returns a number up to which no file will change again. */
  synchronized int seal() {
    if (newest != null && !unforced.contains(newest)) {
      unforced.add(newest);
    }
    newest = null;
    return newestNumber;
  }

  /**
   * Makes all that was appended durable, while appends go on. After a failure the system may have
   * dropped those bytes and yet report success the next time, so every later call fails too.
   */
  void force() {
    synchronized (forcing) {
      try {
        if (failedForce == null) {
          forceFiles();
          return;
        }
      } catch (IOException e) {
        failedForce = e;
      }
      throw DataFolder.failure(folder, failedForce);
    }
  }

  private void forceFiles() throws IOException {
    List<RandomAccessFile> due;
    RandomAccessFile inUse;
    boolean namesDue;
    synchronized (this) {
      due = List.copyOf(unforced);
      unforced.clear();
      inUse = newest;
      namesDue = hasNewName;
      hasNewName = false;
    }
    for (RandomAccessFile file : due) {
      file.getFD().sync();
      if (!file.equals(inUse)) {
        file.close();
      }
    }
    if (namesDue) {
      DataFolder.forceNames(folder);
    }
  }

  /** Reads from a position within the place. Returns false if the file lacks those bytes. */
  boolean read(Place place, int from, int length, byte[] target) {
    try {
      return length <= place.length() - from
          && reader.read(place.file(), (long) place.start() + from, length, target);
    } catch (IOException e) {
      throw DataFolder.failure(path(place.file()), e);
    }
  }

  /** The file must be sealed and forced. */
  void delete(int file) {
    try {
      reader.delete(file);
    } catch (IOException e) {
      throw DataFolder.failure(path(file), e);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      seal();
    }
    reader.close();
    force();
  }
}
