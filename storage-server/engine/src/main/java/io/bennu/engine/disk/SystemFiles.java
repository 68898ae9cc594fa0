package io.bennu.engine.disk;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The operating system's files. It avoids {@link FileChannel}, which an interrupt of any caller
 * would close for all.
 */
final class SystemFiles implements FileAccess {
  /** The JDK copies each write to native memory. */
  private static final int MAX_WRITE_BYTES = 256 << 10;

  @Override
  public OpenFile open(Path path) throws IOException {
    RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
    try {
      return new Opened(file, AsynchronousFileChannel.open(path, StandardOpenOption.WRITE));
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
  }

  /** Windows has no such call, and needs none. */
  @Override
  public void forceNames(Path folder) throws IOException {
    if (!System.getProperty("os.name").startsWith("Windows")) {
      try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }

  @Override
  public void write(RocksDB db, WriteOptions options, WriteBatch batch) throws RocksDBException {
    db.write(options, batch);
  }

  @Override
  public long totalBytes(Path folder) {
    return folder.toFile().getTotalSpace();
  }

  @Override
  public long freeBytes(Path folder) {
    return folder.toFile().getUsableSpace();
  }

  private static final class Opened implements OpenFile {
    private static final long UNKNOWN = -1;

    private final RandomAccessFile file;

    /** Only a channel can force the data without the file's times. */
    private final AsynchronousFileChannel channel;

    private long pointer;

    Opened(RandomAccessFile file, AsynchronousFileChannel channel) {
      this.file = file;
      this.channel = channel;
    }

    @Override
    public void write(long position, byte[] bytes, int from, int length) throws IOException {
      if (pointer != position) {
        file.seek(position);
      }
      pointer = UNKNOWN;
      for (int done = 0; done < length; done += MAX_WRITE_BYTES) {
        file.write(bytes, from + done, Math.min(MAX_WRITE_BYTES, length - done));
      }
      pointer = position + length;
    }

    @Override
    public long length() throws IOException {
      return file.length();
    }

    @Override
    public void setLength(long length) throws IOException {
      pointer = UNKNOWN;
      file.setLength(length);
    }

    @Override
    public void force() throws IOException {
      channel.force(false);
    }

    @Override
    public void close() throws IOException {
      try (file) {
        channel.close();
      }
    }
  }
}
