package io.bennu.engine.disk;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;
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

  /** The files whose damaged ends RocksDB takes for torn writes. */
  private static final Pattern APPENDED = Pattern.compile("MANIFEST-\\d+|\\d+\\.log");

  private static final String MISSING = "No such file";

  private final DataFolder data;
  private final Path path;
  private final LRUCache blockCache;
  private final Options options;

  RocksFolder(DataFolder data) {
    this.data = data;
    this.path = data.entries();
    this.blockCache = new LRUCache(BLOCK_CACHE_BYTES);
    this.options = new Options()
        .setWriteBufferSize(MEMTABLE_BYTES)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setMergeOperatorName(BatchCounts.MERGE_OPERATOR)
        .setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery)
        .setMaxOpenFiles(MAX_OPEN_FILES)
        // By default those few would be spread over 64 shards, and evict each other.
        .setTableCacheNumshardbits(0)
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
   * Opening for writing deletes whatever RocksDB does not recover. So it is first shown to recover
   * all of the batches that were forced.
   */
  RocksDB openToWrite(long forcedBatches) throws RocksDBException {
    boolean isNew =
        forcedBatches == 0 && !Files.exists(path.resolve("CURRENT")) && !data.holdsRows();
    if (!isNew) {
      openToRead(forcedBatches).close();
    }
    return RocksDB.open(options.setCreateIfMissing(isNew), path.toString());
  }

  /** It writes no file, so it works on a full disk. */
  RocksDB openToRead(long forcedBatches) throws RocksDBException {
    if (!Files.exists(path.resolve("CURRENT"))) {
      throw DataFolder.damaged(path.resolve("CURRENT") + " is missing.");
    }
    RocksDB db = RocksDB.openReadOnly(options.setCreateIfMissing(false), path.toString());
    try {
      BatchCounts counts = BatchCounts.of(db);
      if (counts.last() < forcedBatches || counts.found() != counts.last()) {
        throw DataFolder.damaged(
            "The files in %s hold %d of %d writes: one of %s is damaged, or a .log file is missing."
                .formatted(
                    path, counts.found(), Math.max(forcedBatches, counts.last()), appendedFiles()));
      }
      return db;
    } catch (RocksDBException | RuntimeException e) {
      db.close();
      throw e;
    }
  }

  private List<String> appendedFiles() {
    return DataFolder.names(path).stream().filter(APPENDED.asMatchPredicate()).toList();
  }

  /** A file that RocksDB misses is an I/O error to it. */
  private static boolean isDamage(RocksDBException e) {
    return (e.getStatus() != null && e.getStatus().getCode() == Status.Code.Corruption)
        || String.valueOf(e.getMessage()).contains(MISSING);
  }

  /** A sentence for each file that may be the cause where RocksDB blames its manifest. */
  private String otherSuspects(String problem) {
    if (problem.contains(".sst")) {
      return "";
    } else if (problem.contains(MISSING)) {
      return path.resolve("CURRENT") + " is damaged, or the file that it names is missing. ";
    }
    StringBuilder found = new StringBuilder();
    for (String name : DataFolder.names(path)) {
      if (name.endsWith(".sst")) {
        try (Options plain = new Options();
            SstFileReader table = new SstFileReader(plain)) {
          table.open(path.resolve(name).toString());
          table.verifyChecksum();
        } catch (RocksDBException e) {
          found.append(path.resolve(name)).append(" is damaged. ");
        }
      }
    }
    return found.toString();
  }

  BennuException failure(RocksDBException e) {
    String problem = "Cannot use the files in %s (%s).".formatted(path, e.getMessage());
    return isDamage(e)
        ? DataFolder.damaged(otherSuspects(problem) + problem)
        : FileErrors.of(e)
            .with(problem + " Check that it is a writable folder with free space.", e);
  }

  @Override
  public void close() {
    options.close();
    blockCache.close();
  }
}
