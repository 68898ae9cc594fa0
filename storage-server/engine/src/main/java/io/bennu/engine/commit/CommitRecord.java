package io.bennu.engine.commit;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.api.vector.PackedLongs;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.Log;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A commit in the log. It holds its index entries too: tablets are written out at different
 * commits, so a replay could not work them out from the rows.
 *
 * <pre>
 * record  commit number (8), timestamp (8), backdated (1), writes
 * write   table id (8), flags (1), column count, column ids, the rows by {@link BatchCodec},
 *         [the rows' timestamps, as {@link PackedLongs}]
 * flags   1: a delete; 2: index entries, which are dated by the commit number; 4: has timestamps;
 *         8: its deletes are erases
 * </pre>
 */
public final class CommitRecord {
  private static final int STAMP_BYTES = 17;
  private static final int DELETE = 1;
  private static final int ENTRIES = 2;
  private static final int TIMESTAMPS = 4;
  private static final int ERASES = 8;

  private CommitRecord() {}

  /** Leaves out what is known only under the commit lock. */
  static ByteWriter encode(List<TableWrite> writes, long byteSize) {
    ByteWriter out = new ByteWriter((int) byteSize + 256);
    out.reserve(Log.HEADER_BYTES + STAMP_BYTES);
    add(writes, out);
    return out;
  }

  /** The record of all of a commit's writes, from that of the ones that it was given, if any. */
  static @Nullable ByteWriter completed(
      @Nullable ByteWriter record, List<TableWrite> given, List<TableWrite> all) {
    if (record == null || all.equals(given)) {
      return record;
    }
    boolean extended = all.size() > given.size() && all.subList(0, given.size()).equals(given);
    if (!extended) {
      record.truncate(Log.HEADER_BYTES + STAMP_BYTES);
    }
    add(extended ? all.subList(given.size(), all.size()) : all, record);
    return record;
  }

  private static void add(List<TableWrite> writes, ByteWriter out) {
    for (TableWrite write : writes) {
      if (write.rows().kind() != Write.Kind.LOCK) {
        put(write, 0, out);
      }
    }
  }

  private static void put(TableWrite write, int flags, ByteWriter out) {
    out.putLong(write.table().id());
    long[] timestamps = write.rows().chosenTimestamps();
    out.putByte(flags
        | (write.rows().kind() == Write.Kind.DELETE ? DELETE : 0)
        | (write.rows().erases() ? ERASES : 0)
        | (timestamps == null ? 0 : TIMESTAMPS));
    out.putCount(write.rows().columns().size());
    for (Column column : write.rows().columns()) {
      out.putCount(column.id());
    }
    BatchCodec.write(write.rows().rows(), out);
    if (timestamps != null) {
      PackedLongs.write(timestamps, write.rows().rows().size(), out);
    }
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
  public static long replay(ByteReader in, Catalog catalog, ObjLongConsumer<Tablet> growth) {
    long commit = in.getLong();
    Stamp stamp = new Stamp(in.getLong(), commit, in.getBoolean());
    while (in.hasMore()) {
      long tableId = in.getLong();
      int flags = in.getByte();
      Write.Kind kind = (flags & DELETE) != 0 ? Write.Kind.DELETE : Write.Kind.UPSERT;
      List<Integer> columnIds = in.getList(ByteReader::getCount);
      Batch rows = BatchCodec.read(in, Integer.MAX_VALUE);
      long[] timestamps = (flags & TIMESTAMPS) == 0 ? null : new long[rows.size()];
      if (timestamps != null) {
        PackedLongs.read(in, rows.size()).unpack(0, rows.size(), timestamps);
      }
      if (!catalog.has(tableId) && tableId <= catalog.lastIdAtOpening()) {
        // The table was dropped, and has been forgotten since.
        continue;
      }
      Table table = catalog.get(tableId);
      List<Column> columns =
          columnIds.stream().map(table.definition()::anyColumn).toList();
      KeyedWrite write = new KeyedWrite(table.rowKeys(), kind, columns, rows, timestamps);
      table.apply(
          (flags & ERASES) != 0 ? write.erasing() : write,
          (flags & ENTRIES) != 0 ? CommitClock.ofEntries(commit) : stamp,
          growth);
    }
    return commit;
  }
}
