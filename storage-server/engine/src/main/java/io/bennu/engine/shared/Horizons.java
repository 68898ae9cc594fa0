package io.bennu.engine.shared;

import io.bennu.api.error.SqlError;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;

/**
 * What compactions have taken from a table in a cluster. Each part is an entry of the catalog, of 8
 * big-endian bytes, which is raised before the compaction takes effect.
 *
 * @param timestamp as {@link io.bennu.engine.tablet.Tablets#horizon}
 * @param commit an older snapshot may miss versions. Only a process that was given up for dead has
 *     one
 * @param position that of the last change that the feed has lost
 */
public record Horizons(long timestamp, long commit, long position) {
  public static final Horizons NONE = new Horizons(Long.MIN_VALUE, 0, 0);

  public static Horizons read(KeyValueStore entries, long tableId) {
    List<byte[]> keys = keys(tableId);
    return new Horizons(
        read(entries, keys.get(0), NONE.timestamp),
        read(entries, keys.get(1), NONE.commit),
        read(entries, keys.get(2), NONE.position));
  }

  private static long read(KeyValueStore entries, byte[] key, long otherwise) {
    byte[] value = entries.get(key);
    return value == null ? otherwise : ByteBuffer.wrap(value).getLong();
  }

  /** In the order of the parts. */
  public static List<byte[]> keys(long tableId) {
    return LongStream.range(0, 3)
        .mapToObj(part -> EntryKind.TABLET.key(tableId, part))
        .toList();
  }

  /** Shows the key and the value of each part that is greater than a known one. */
  public void forEachAbove(Horizons known, long tableId, ObjLongConsumer<byte[]> action) {
    long[] own = {timestamp, commit, position};
    long[] old = {known.timestamp, known.commit, known.position};
    for (int part = 0; part < own.length; part++) {
      if (own[part] > old[part]) {
        action.accept(keys(tableId).get(part), own[part]);
      }
    }
  }

  /** Refuses a read that would miss something. The snapshot does not matter to the feed. */
  public void require(Table table, long snapshot, Needs needs) {
    if (needs.before() <= timestamp) {
      throw table.tooOld(timestamp);
    } else if (needs.position() < position) {
      throw SqlError.SNAPSHOT_TOO_OLD.with(
          "The changes of %s are complete only after position %d, as older ones are past its HISTORY or stayed in the database that it was copied from. Copy the table and go on from CHANGE_POSITION."
              .formatted(table.name(), position));
    } else if (snapshot < commit && needs.position() == Needs.PRESENT.position()) {
      throw SqlError.SNAPSHOT_TOO_OLD.with(
          "Table %s no longer has the versions of this snapshot, as this process lost touch with the cluster for too long. Run the transaction again."
              .formatted(table.name()));
    }
  }
}
