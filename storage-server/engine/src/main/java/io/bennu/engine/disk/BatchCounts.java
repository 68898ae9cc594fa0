package io.bennu.engine.disk;

import io.bennu.api.io.Bytes;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * Two entries that every batch changes: one it sets to its own number, and to the other it adds
 * one. They differ only if batches are missing from the middle, which RocksDB does not notice when
 * its manifest is cut short or one of its logs is gone.
 */
record BatchCounts(long last, long found) {
  /** RocksDB's name for adding little-endian longs. */
  static final String MERGE_OPERATOR = "uint64add";

  /** No {@link EntryKind} starts with a zero. */
  private static final byte[] LAST = {0, 'l'};

  private static final byte[] FOUND = {0, 'f'};

  static BatchCounts of(RocksDB db) throws RocksDBException {
    return new BatchCounts(read(db, LAST), read(db, FOUND));
  }

  private static long read(RocksDB db, byte[] key) throws RocksDBException {
    byte[] value = db.get(key);
    return value == null ? 0 : Bytes.getLong(value, 0);
  }

  static void number(WriteBatch batch, long number) throws RocksDBException {
    batch.put(LAST, bytes(number));
    batch.merge(FOUND, bytes(1));
  }

  private static byte[] bytes(long value) {
    byte[] bytes = new byte[Long.BYTES];
    Bytes.setLong(bytes, 0, value);
    return bytes;
  }
}
