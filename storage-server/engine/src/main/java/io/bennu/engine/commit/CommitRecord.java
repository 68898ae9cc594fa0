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
 * A commit in the log.
 *
 * <pre>
 * record  commit number (8), timestamp (8), backdated (1), write count, writes
 * write   table id (8), delete (1), column count, column ids, the rows by {@link BatchCodec}
 * </pre>
 */
public final class CommitRecord {
  private static final int STAMP_BYTES = 17;

  private CommitRecord() {}

  /** Leaves room for the stamp, which is known only under the commit lock. */
  static ByteWriter encode(List<TableWrite> writes, long byteSize) {
    ByteWriter out = new ByteWriter((int) byteSize + 256);
    out.reserve(Log.HEADER_BYTES + STAMP_BYTES);
    out.putCount(writes.size());
    for (TableWrite write : writes) {
      out.putLong(write.table().id());
      out.putBoolean(write.rows().kind() == Write.Kind.DELETE);
      out.putCount(write.rows().columns().size());
      for (Column column : write.rows().columns()) {
        out.putCount(column.id());
      }
      BatchCodec.write(write.rows().rows(), out);
    }
    return out;
  }

  static void setStamp(ByteWriter record, Stamp stamp) {
    Bytes.setLong(record.array(), Log.HEADER_BYTES, stamp.commit());
    Bytes.setLong(record.array(), Log.HEADER_BYTES + Long.BYTES, stamp.timestamp());
    record.array()[Log.HEADER_BYTES + 2 * Long.BYTES] = (byte) (stamp.backdated() ? 1 : 0);
  }

  /** Applies a record to the tablets whose runs lack it, and returns its commit number. */
  public static long replay(ByteReader in, Catalog catalog) {
    long commit = in.getLong();
    Stamp stamp = new Stamp(in.getLong(), commit, in.getBoolean());
    for (int left = in.getCount(); left > 0; left--) {
      Table table = catalog.get(in.getLong());
      Write.Kind kind = in.getBoolean() ? Write.Kind.DELETE : Write.Kind.UPSERT;
      List<Column> columns = in.getList(column -> table.definition().anyColumn(column.getCount()));
      Batch rows = BatchCodec.read(in, Integer.MAX_VALUE);
      table
          .tablets()
          .apply(
              new KeyedWrite(table.rowKeys(), kind, columns, rows), stamp, (tablet, bytes) -> {});
    }
    return commit;
  }
}
