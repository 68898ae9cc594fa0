package io.bennu.engine.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Every call by which the engine changes a file, so that tests can make each one fail and can drop
 * what was not forced. An interrupt affects none of them.
 */
interface FileAccess {
  /** A file that is open for writing. One thread may force it while another writes. */
  interface OpenFile extends Closeable {
    /** If it fails, any part of the bytes may have been written. */
    void write(long position, byte[] bytes, int from, int length) throws IOException;

    long length() throws IOException;

    void setLength(long length) throws IOException;

    /** Makes its bytes and its length durable, but not its name. */
    void force() throws IOException;
  }

  /** Creates the file if it is missing. */
  OpenFile open(Path file) throws IOException;

  /** Renames a file within its folder, in one step, replacing any other of that name. */
  void move(Path from, Path to) throws IOException;

  /** Does nothing if the file is missing. */
  void delete(Path file) throws IOException;

  /** Makes the names in a folder durable. */
  void forceNames(Path folder) throws IOException;

  /** Has RocksDB append a batch to its log. */
  void write(RocksDB db, WriteOptions options, WriteBatch batch) throws RocksDBException;

  /** The size of the folder's disk, or 0 if that is not known. */
  long totalBytes(Path folder);

  long freeBytes(Path folder);
}
