package io.bennu.engine.disk;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Fills an empty folder with a database's entries and log. Until {@link #finish}, a mark in the
 * folder keeps it from being opened, also after a crash.
 */
public final class NewFolder implements AutoCloseable {
  private final Path path;
  private final DataFolder folder;
  private final KeyValueStore entries;

  public NewFolder(Path path) {
    this.path = path;
    this.folder = DataFolder.open(path);
    try {
      Files.createFile(path.resolve(DataFolder.UNFINISHED));
      DataFolder.forceNames(path);
      this.entries = new FileStore(new RocksStore(folder), folder);
    } catch (IOException e) {
      folder.close();
      throw DataFolder.failure(path, e);
    } catch (RuntimeException | Error e) {
      folder.close();
      throw e;
    }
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
      Files.delete(path.resolve(DataFolder.UNFINISHED));
      DataFolder.forceNames(path);
    } catch (IOException e) {
      throw DataFolder.failure(path, e);
    }
  }

  @Override
  public void close() {
    try (folder) {
      entries.close();
    }
  }
}
