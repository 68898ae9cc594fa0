package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Small entries in RocksDB. Every write is forced.
 *
 * <p>After a failure, even one in its background, RocksDB refuses all writes until it is opened
 * again, and only that tells whether the failed one reached its log. So this opens it again: for
 * writing if the disk allows, and otherwise for reading.
 */
public final class RocksStore implements KeyValueStore {
  private final Volume volume;
  private final ForcedWrites forced;
  private final RocksFolder folder;

  /** A call on a closed RocksDB crashes the process, so closing waits for calls in flight. */
  private final ReadWriteLock closing = new ReentrantReadWriteLock();

  private @Nullable RocksDB db;

  /** Why it is not open for writing, if it is not. */
  private @Nullable BennuException refusal;

  /** The number of the last batch that {@link #db} holds. */
  private long lastBatch;

  private boolean closed;

  public RocksStore(DataFolder data) {
    NativeCode.load();
    this.volume = data.volume();
    this.forced = new ForcedWrites(data.forcedWrites(), volume.files());
    this.folder = new RocksFolder(data);
    reopen();
    if (refusal != null && (db == null || refusal.error() != SqlError.DISK_FULL)) {
      BennuException cause = refusal;
      close();
      throw cause;
    } else if (refusal == null && lastBatch > forced.count()) {
      forced.note(lastBatch);
    }
  }

  private synchronized void reopen() {
    closing.writeLock().lock();
    try {
      closeDb();
      refusal = null;
      try {
        volume.requireRoom(Volume.Purpose.ENTRIES, 0);
        db = folder.openToWrite(forced.count());
      } catch (RocksDBException e) {
        refusal = folder.failure(e);
      } catch (BennuException e) {
        refusal = e;
      }
      if (db == null) {
        db = folder.openToRead(forced.count());
      }
      lastBatch = BatchCounts.of(db).last();
    } catch (RocksDBException e) {
      giveUp(folder.failure(e));
    } catch (BennuException e) {
      giveUp(e);
    } finally {
      closing.writeLock().unlock();
    }
  }

  /** The first refusal says why, and the next call tries again. */
  private void giveUp(BennuException cause) {
    closeDb();
    refusal = refusal == null ? cause : refusal;
  }

  private void closeDb() {
    if (db != null) {
      db.close();
      db = null;
    }
  }

  private interface Call<T extends @Nullable Object> {
    T run(RocksDB db) throws RocksDBException;
  }

  private <T extends @Nullable Object> T call(Call<T> call) {
    closing.readLock().lock();
    try {
      if (db != null) {
        return call.run(db);
      }
    } catch (RocksDBException e) {
      throw folder.failure(e);
    } finally {
      closing.readLock().unlock();
    }
    requireOpen();
    return call(call);
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw SqlError.CONNECTION_CLOSED.with("The database is closed.");
    } else if (db == null) {
      reopen();
    }
    if (db == null && refusal != null) {
      throw refusal;
    }
  }

  private synchronized void requireWritable(long bytes) {
    requireOpen();
    volume.requireRoom(Volume.Purpose.ENTRIES, bytes);
    if (refusal != null) {
      reopen();
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return call(open -> open.get(key));
  }

  /** The visitor must not write. */
  @Override
  public void forEach(byte prefix, BiConsumer<byte[], byte[]> visitor) {
    call(open -> {
      try (RocksIterator entries = open.newIterator()) {
        entries.seek(new byte[] {prefix});
        for (; entries.isValid() && entries.key()[0] == prefix; entries.next()) {
          visitor.accept(entries.key(), entries.value());
        }
        entries.status();
        return true;
      }
    });
  }

  @Override
  public synchronized void write(Edits edits, boolean force) {
    requireOpen();
    try (WriteBatch batch = new WriteBatch()) {
      long number = lastBatch + 1;
      BatchCounts.number(batch, number);
      for (int i = 0; i < edits.size(); i++) {
        byte[] value = edits.value(i);
        if (value == null) {
          batch.delete(edits.key(i));
        } else {
          batch.put(edits.key(i), value);
        }
      }
      // The first failure may be one that the background had long ago.
      BennuException failure = attempt(batch, number) == null ? null : attempt(batch, number);
      if (failure != null) {
        throw failure;
      }
      lastBatch = number;
      forced.note(number);
    } catch (RocksDBException e) {
      throw folder.failure(e);
    }
  }

  /** Returns null if the batch is on the disk, and otherwise why it is certainly not. */
  private @Nullable BennuException attempt(WriteBatch batch, long number) {
    requireWritable(batch.getDataSize());

    try (WriteOptions options = new WriteOptions()) {
      call(open -> {
        volume.files().write(open, options.setSync(true), batch);
        return true;
      });
      return null;
    } catch (BennuException e) {
      reopen();
      if (db != null && lastBatch < number) {
        return e;
      } else if (refusal == null) {
        // Opening has recovered it, and has written what it recovered to a new, forced file.
        return null;
      }
      throw SqlError.COMMIT_OUTCOME_UNKNOWN.with(
          "The change may or may not have been stored. " + volume.stop(e).getMessage(), e);
    }
  }

  @Override
  public void reclaim() {
    requireWritable(0);
    call(open -> {
      try (CompactRangeOptions everything = new CompactRangeOptions()) {
        everything.setBottommostLevelCompaction(
            CompactRangeOptions.BottommostLevelCompaction.kForceOptimized);
        open.compactRange(null, null, null, everything);
        return true;
      }
    });
  }

  @Override
  public synchronized void close() {
    closing.writeLock().lock();
    try {
      closed = true;
      closeDb();
      folder.close();
      forced.close();
    } finally {
      closing.writeLock().unlock();
    }
  }
}
