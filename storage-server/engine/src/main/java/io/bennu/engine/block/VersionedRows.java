package io.bennu.engine.block;

import io.bennu.api.Lists;
import io.bennu.api.Write;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.engine.tablet.RowKeys;

/**
 * Up to {@link Batch#MAX_ROWS} rows with all of their versions, as they pass between databases.
 *
 * @param keys the key columns, with no selection
 * @param versions row after row, each one's oldest first, with at least one for each and no erase
 */
public record VersionedRows(Batch keys, ChangeList versions) {
  public static VersionedRows read(ByteReader in) {
    return new VersionedRows(
        BatchCodec.read(in, Batch.MAX_ROWS), ChangeList.fromBytes(in.getBytes()));
  }

  /** The keys as a table stores them. */
  public KeyedWrite keyed(RowKeys rowKeys, TableSchema table) {
    return new KeyedWrite(
        rowKeys, Write.Kind.UPSERT, Lists.map(table.key(), KeyPart::column), keys);
  }

  /** The versions are as {@link ChangeList#put} wrote them. */
  public static void write(Batch keys, ByteWriter versions, ByteWriter out) {
    BatchCodec.write(keys, out);
    out.putCount(versions.size());
    out.put(versions.array(), 0, versions.size());
  }
}
