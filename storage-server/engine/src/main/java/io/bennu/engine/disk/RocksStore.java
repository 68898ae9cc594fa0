package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.nio.file.Path;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Small entries in RocksDB, with little native memory. */
public final class RocksStore implements KeyValueStore {
  /** There are two at most. */
  private static final long MEMTABLE_BYTES = 4 << 20;

  private static final long BLOCK_CACHE_BYTES = 8 << 20;
  private static final int MAX_OPEN_FILES = 64;

  private final Path folder;
  private final LRUCache blockCache;
  private final Options options;
  private final RocksDB db;
  private final ForcedWrites forced;

  /** A call on a closed RocksDB crashes the process, so closing waits for calls in flight. */
  private final ReadWriteLock closing = new ReentrantReadWriteLock();

  private boolean closed;

  public RocksStore(DataFolder data) {
    NativeCode.load();
    this.folder = data.entries();
    this.forced = new ForcedWrites(data.forcedWrites());
    this.blockCache = new LRUCache(BLOCK_CACHE_BYTES);
    this.options = new Options()
        .setCreateIfMissing(true)
        .setWriteBufferSize(MEMTABLE_BYTES)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setMaxOpenFiles(MAX_OPEN_FILES)
        .setMaxFileOpeningThreads(1)
        .setAllowFAllocate(false)
        .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
        .setKeepLogFileNum(2)
        .setTableFormatConfig(new BlockBasedTableConfig()
            .setBlockCache(blockCache)
            .setCacheIndexAndFilterBlocks(true));
    try {
      this.db = RocksDB.open(options, folder.toString());
    } catch (RocksDBException e) {
      options.close();
      blockCache.close();
      forced.close();
      throw failure(e);
    }
    try {
      forced.requireAllIn(folder, db.getLatestSequenceNumber());
    } catch (BennuException e) {
      close();
      throw e;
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
  public synchronized void write(Edits edits, boolean force) {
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
        db.write(writeOptions.setSync(force), batch);
        if (force) {
          forced.note(db.getLatestSequenceNumber());
        }
      }
    });
  }

  @Override
  public void reclaim() {
    run(() -> {
      try (CompactRangeOptions everything = new CompactRangeOptions()) {
        everything.setBottommostLevelCompaction(
            CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
        db.compactRange(null, null, null, everything);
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
      blockCache.close();
      forced.close();
    } finally {
      closing.writeLock().unlock();
    }
  }
}
