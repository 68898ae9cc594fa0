package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import io.bennu.api.error.SqlError;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.WALRecoveryMode;

/**
 * Opens RocksDB in a folder, with little native memory, and without letting it discard damaged
 * files. Close what it has opened first. One thread at a time.
 */
final class RocksFolder implements AutoCloseable {
  /** There are two at most. */
  private static final long MEMTABLE_BYTES = 4 << 20;

  private static final long BLOCK_CACHE_BYTES = 8 << 20;
  private static final long INFO_LOG_BYTES = 1 << 20;
  private static final int MAX_OPEN_FILES = 64;

  private final Path path;
  private final LRUCache blockCache;
  private final Options options;

  RocksFolder(Path path) {
    this.path = path;
    this.blockCache = new LRUCache(BLOCK_CACHE_BYTES);
    this.options = new Options()
        .setWriteBufferSize(MEMTABLE_BYTES)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setMaxOpenFiles(MAX_OPEN_FILES)
        .setMaxFileOpeningThreads(1)
        .setAllowFAllocate(false)
        .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
        .setMaxLogFileSize(INFO_LOG_BYTES)
        .setKeepLogFileNum(2)
        .setTableFormatConfig(new BlockBasedTableConfig()
            .setBlockCache(blockCache)
            .setCacheIndexAndFilterBlocks(true));
  }

  /**
   * Opening for writing deletes whatever RocksDB does not recover. So if its log is not whole, that
   * is first shown to cost none of the edits that were forced.
   */
  RocksDB openToWrite(long forcedEdits) throws RocksDBException {
    boolean exists = Files.exists(path.resolve("CURRENT"));
    if (!exists && forcedEdits > 0) {
      throw damaged(path.resolve("CURRENT") + " is missing.");
    }
    options.setCreateIfMissing(!exists).setWalRecoveryMode(WALRecoveryMode.AbsoluteConsistency);
    try {
      return holding(forcedEdits, RocksDB.open(options, path.toString()));
    } catch (RocksDBException e) {
      if (!isDamage(e)) {
        throw e;
      }
      openToRead(forcedEdits).close();
      return holding(forcedEdits, RocksDB.open(options, path.toString()));
    }
  }

  /** It writes no file, so it works on a full disk. */
  RocksDB openToRead(long forcedEdits) throws RocksDBException {
    options.setCreateIfMissing(false).setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery);
    return holding(forcedEdits, RocksDB.openReadOnly(options, path.toString()));
  }

  private RocksDB holding(long forcedEdits, RocksDB db) {
    if (db.getLatestSequenceNumber() < forcedEdits) {
      db.close();
      throw damaged("A file in " + path + " is damaged or missing.");
    }
    return db;
  }

  private static BennuException damaged(String problem) {
    return SqlError.DAMAGED_DATA.with(problem + " Restore the folder from a copy.");
  }

  private static boolean isDamage(RocksDBException e) {
    return e.getStatus() != null && e.getStatus().getCode() == Status.Code.Corruption;
  }

  BennuException failure(RocksDBException e) {
    SqlError error = isDamage(e) ? SqlError.DAMAGED_DATA : FileErrors.of(e);
    String advice = error == SqlError.DAMAGED_DATA
        ? "Restore the folder from a copy."
        : "Check that it is a writable folder with free space.";
    return error.with(
        "Cannot use the files in %s (%s). %s".formatted(path, e.getMessage(), advice), e);
  }

  @Override
  public void close() {
    options.close();
    blockCache.close();
  }
}
