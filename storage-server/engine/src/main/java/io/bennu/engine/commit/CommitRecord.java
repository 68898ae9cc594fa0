package io.bennu.engine.commit;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.Log;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.List;

/**
 * A commit in the log. It holds its index entries too: tablets are written out at different
 * commits, so a replay could not work them out from the rows.
 *
 * <pre>
 * record  commit number (8), timestamp (8), backdated (1), writes
 * write   table id (8), flags (1), column count, column ids, the rows by {@link BatchCodec}
 * flags   1: a delete; 2: index entries, which are dated by the commit number
 * </pre>
 */
public final class CommitRecord {
  private static final int STAMP_BYTES = 17;
  private static final int DELETE = 1;
  private static final int ENTRIES = 2;

  private CommitRecord() {}

  /** Leaves out what is known only under the commit lock. */
  static ByteWriter encode(List<TableWrite> writes, long byteSize) {
    ByteWriter out = new ByteWriter((int) byteSize + 256);
    out.reserve(Log.HEADER_BYTES + STAMP_BYTES);
    for (TableWrite write : writes) {
      if (write.rows().kind() != Write.Kind.LOCK) {
        put(write, 0, out);
      }
    }
    return out;
  }

  private static void put(TableWrite write, int flags, ByteWriter out) {
    out.putLong(write.table().id());
    out.putByte(flags | (write.rows().kind() == Write.Kind.DELETE ? DELETE : 0));
    out.putCount(write.rows().columns().size());
    for (Column column : write.rows().columns()) {
      out.putCount(column.id());
    }
    BatchCodec.write(write.rows().rows(), out);
  }

  static void finish(ByteWriter record, List<TableWrite> entries, Stamp stamp) {
    for (TableWrite write : entries) {
      put(write, ENTRIES, record);
    }
    Bytes.setLong(record.array(), Log.HEADER_BYTES, stamp.commit());
    Bytes.setLong(record.array(), Log.HEADER_BYTES + Long.BYTES, stamp.timestamp());
    record.array()[Log.HEADER_BYTES + 2 * Long.BYTES] = (byte) (stamp.backdated() ? 1 : 0);
  }

  /** Applies a record to the tablets whose runs lack it, and returns its commit number. */
  public static long replay(ByteReader in, Catalog catalog) {
    long commit = in.getLong();
    Stamp stamp = new Stamp(in.getLong(), commit, in.getBoolean());
    while (in.hasMore()) {
      Table table = catalog.get(in.getLong());
      int flags = in.getByte();
      Write.Kind kind = (flags & DELETE) != 0 ? Write.Kind.DELETE : Write.Kind.UPSERT;
      List<Column> columns = in.getList(column -> table.definition().anyColumn(column.getCount()));
      Batch rows = BatchCodec.read(in, Integer.MAX_VALUE);
      table
          .tablets()
          .apply(
              new KeyedWrite(table.rowKeys(), kind, columns, rows),
              (flags & ENTRIES) != 0 ? CommitClock.stampOf(commit) : stamp,
              (tablet, bytes) -> {});
    }
    return commit;
  }
}
