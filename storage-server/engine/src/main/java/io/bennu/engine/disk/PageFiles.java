package io.bennu.engine.disk;

import io.bennu.api.error.SqlError;
import io.bennu.engine.disk.FileAccess.OpenFile;
import java.io.IOException;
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

  private final Volume volume;
  private final Path folder;
  private final int fileBytes;
  private final PageReader reader = new PageReader(this::path);

  /** Those with bytes that may not be forced. All but the newest are closed once they are. */
  private final List<OpenFile> unforced = new ArrayList<>();

  private final Object forcing = new Object();
  private @Nullable OpenFile newest;
  private int newestNumber;
  private int newestSize;
  private boolean hasNewName;
  private boolean closed;

  /** A file takes no more once it has {@code fileBytes}. */
  PageFiles(Volume volume, Path folder, int fileBytes) {
    this.volume = volume;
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
        newest = volume.files().open(path(++newestNumber));
        newestSize = 0;
        hasNewName = true;
      }
      if (!unforced.contains(newest)) {
        unforced.add(newest);
      }
      write(newest, bytes);
      newestSize += bytes.length;
      return new Place(newestNumber, newestSize - bytes.length, bytes.length);
    } catch (IOException e) {
      throw DataFolder.failure(folder, e);
    }
  }

  private void write(OpenFile file, byte[] bytes) throws IOException {
    try {
      file.write(newestSize, bytes, 0, bytes.length);
    } catch (IOException e) {
      // What did fit is given back, as the disk is probably full.
      file.setLength(newestSize);
      throw e;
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

  /** Makes all that was appended durable, while appends go on. */
  void force() {
    synchronized (forcing) {
      List<OpenFile> due;
      List<OpenFile> sealed;
      boolean namesDue;
      synchronized (this) {
        due = List.copyOf(unforced);
        sealed = due.stream().filter(file -> !file.equals(newest)).toList();
        unforced.clear();
        namesDue = hasNewName;
        hasNewName = false;
      }
      try {
        volume.requireTrusted();
        due.forEach(volume::force);
      } finally {
        sealed.forEach(PageFiles::close);
      }
      if (namesDue) {
        volume.forceNames(folder);
      }
    }
  }

  private static void close(OpenFile file) {
    try {
      file.close();
    } catch (IOException ignored) {
      // It is forced, or else nothing will ever name its bytes.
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
      reader.delete(file, volume.files());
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
