package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Entries in RocksDB. Pages go to blob files, so that its compactions move only their keys. */
public final class RocksStore implements KeyValueStore {
  private static final int MIN_BLOB_BYTES = 1024;
  private static final long MEMTABLE_BYTES = 16 << 20;

  /** From this share of dead bytes on, each RocksDB compaction rewrites the oldest blob files. */
  private static final double BACKGROUND_GARBAGE = 0.33;

  private static final double OLDEST_FILES = 0.25;

  /** From this share on, {@link #reclaim} rewrites them all. */
  private static final double RECLAIMED_GARBAGE = 0.1;

  private final Path folder;
  private final Options options;
  private final RocksDB db;

  /** A call on a closed RocksDB crashes the process, so closing waits for calls in flight. */
  private final ReadWriteLock closing = new ReentrantReadWriteLock();

  /** Pages bypass RocksDB's log, which would write them a second time and uncompressed. */
  private final AtomicBoolean hasUnlogged = new AtomicBoolean();

  private double collectedFiles;
  private boolean closed;

  public RocksStore(Path folder) {
    RocksDB.loadLibrary();
    this.folder = folder;
    this.options = new Options()
        .setCreateIfMissing(true)
        .setWriteBufferSize(MEMTABLE_BYTES)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setEnableBlobFiles(true)
        .setMinBlobSize(MIN_BLOB_BYTES)
        .setBlobCompressionType(CompressionType.LZ4_COMPRESSION)
        .setMaxWriteBufferNumber(4)
        .setAllowFAllocate(false)
        .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
        .setKeepLogFileNum(2)
        .setTableFormatConfig(new BlockBasedTableConfig());
    try {
      this.db = RocksDB.open(options, folder.toString());
    } catch (RocksDBException e) {
      options.close();
      throw failure(e);
    }
  }

  private interface Call<T extends @Nullable Object> {
    T run() throws RocksDBException;
  }

  private interface Action {
    void run() throws RocksDBException;
  }

  private <T extends @Nullable Object> T call(Call<T> call) {
    closing.readLock().lock();
    try {
      if (closed) {
        throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
      }
      return call.run();
    } catch (RocksDBException e) {
      throw failure(e);
    } finally {
      closing.readLock().unlock();
    }
  }

  private void run(Action action) {
    call(() -> {
      action.run();
      return true;
    });
  }

  private BennuException failure(RocksDBException e) {
    boolean damaged = e.getStatus() != null && e.getStatus().getCode() == Status.Code.Corruption;
    return (damaged ? SqlError.DAMAGED_DATA : SqlError.STORAGE_FAILURE)
        .with("Cannot use the files in " + folder + ": " + e.getMessage(), e);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return call(() -> db.get(key));
  }

  @Override
  public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
    run(() -> {
      try (RocksIterator entries = db.newIterator()) {
        entries.seek(new byte[] {prefix});
        for (; entries.isValid() && entries.key()[0] == prefix; entries.next()) {
          visitor.accept(entries.key(), entries.value());
        }
        entries.status();
      }
    });
  }

  @Override
  public void write(Edits edits, boolean force) {
    run(() -> {
      try (WriteBatch batch = new WriteBatch();
          WriteOptions writeOptions = new WriteOptions()) {
        for (int i = 0; i < edits.size(); i++) {
          byte[] value = edits.value(i);
          if (value == null) {
            batch.delete(edits.key(i));
          } else {
            batch.put(edits.key(i), value);
          }
        }
        if (force) {
          flushUnlogged();
        }
        db.write(writeOptions.setSync(force).setDisableWAL(!force), batch);
        if (!force) {
          hasUnlogged.set(true);
        }
      }
    });
  }

  private synchronized void flushUnlogged() throws RocksDBException {
    if (hasUnlogged.getAndSet(false)) {
      try (FlushOptions flush = new FlushOptions()) {
        db.flush(flush.setWaitForFlush(true).setAllowWriteStall(true));
      } catch (RocksDBException e) {
        hasUnlogged.set(true);
        throw e;
      }
      collect(garbageShare() > BACKGROUND_GARBAGE ? OLDEST_FILES : 0);
    }
  }

  private double garbageShare() throws RocksDBException {
    return (double) db.getLongProperty("rocksdb.live-blob-file-garbage-size")
        / Math.max(1, db.getLongProperty("rocksdb.live-blob-file-size"));
  }

  /**
   * Sets the share of blob files whose live blobs a compaction moves. Most files die whole and need
   * none of that, and with all keys in few tables, every compaction would move that share of all
   * data.
   */
  private synchronized void collect(double files) throws RocksDBException {
    if (files != collectedFiles) {
      db.setOptions(MutableColumnFamilyOptions.builder()
          .setEnableBlobGarbageCollection(files > 0)
          .setBlobGarbageCollectionAgeCutoff(files)
          .build());
      collectedFiles = files;
    }
  }

  @Override
  public void reclaim() {
    run(() -> {
      try (CompactRangeOptions everything = new CompactRangeOptions()) {
        everything.setBottommostLevelCompaction(
            CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
        db.compactRange(null, null, null, everything);
        if (garbageShare() > RECLAIMED_GARBAGE) {
          collect(1);
          db.compactRange(null, null, null, everything);
          collect(0);
        }
      }
    });
  }

  @Override
  public void close() {
    closing.writeLock().lock();
    try {
      closed = true;
      db.close();
      options.close();
    } finally {
      closing.writeLock().unlock();
    }
  }
}
