package io.bennu.engine.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.Column;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows one dynamic cell through the states of one row after another. Its versions lie in its
 * family's companion, each with the stamp of an upsert of its row. One thread at a time.
 */
final class DynamicTimeline {
  private final VersionListing.Companion companion;
  private final Visibility seen;
  private final int saltBytes;
  private final byte[] qualifier;
  private final Column value;
  private final Column type;
  private final StoredCells.Reader reader;
  private final RowVersions versions;
  private final ByteWriter key = new ByteWriter(64);
  private final BytesVectorBuilder stored = new BytesVectorBuilder(1);
  private int count;
  private int passed;

  DynamicTimeline(VersionListing listing, VersionListing.Companion companion, Column column) {
    this.companion = companion;
    Definition definition = companion.table().definition();
    Visibility row = listing.seen();
    seen = new Visibility(
        row.commit(), row.before(), row.now(), definition.lifetimes().asOf(row.commit()));
    saltBytes = listing.rowKeys().saltBytes();
    qualifier = column.name().getBytes(UTF_8);
    List<Column> layout = definition.current().columns();
    value = layout.get(layout.size() - 2);
    type = layout.get(layout.size() - 1);
    reader = new StoredCells.Reader(companion.table().name(), column);
    versions = new RowVersions(definition::column);
  }

  /** Moves to the row that has one of these stored keys. */
  void open(BytesVector rowKeys, int row) {
    KeyCodec codec = companion.table().rowKeys().codec();
    key.truncate(0);
    key.put(rowKeys.data(), rowKeys.start(row) + saltBytes, rowKeys.end(row));
    codec.putValue(codec.partCount() - 1, qualifier, key);
    Rows cell = companion.tablets().find(Key.wrap(key.toArray()), seen);
    count = cell == null ? 0 : versions.load(cell, cell.from(), seen).size();
    passed = 0;
  }

  /**
   * The version that a state shows, or null. The states must come oldest first.
   *
   * @param lastCommit among the versions that have the state's timestamp, the last that it includes
   * @param since the row last ceased to exist at this timestamp
   * @param judged when expiry is judged
   */
  @Nullable
  Version in(long timestamp, long lastCommit, long since, long judged) {
    while (passed < count && isBy(versions.get(passed), timestamp, lastCommit)) {
      passed++;
    }
    Version cell = passed == 0 ? null : versions.get(passed - 1);
    return cell == null
            || cell.isDelete()
            || cell.timestamp() < since
            || seen.lifetimes().row().expiresAt(cell.timestamp(), cell.commit()) <= judged
        ? null
        : cell;
  }

  private static boolean isBy(Version version, long timestamp, long commit) {
    return version.timestamp() == timestamp
        ? version.commit() <= commit
        : version.timestamp() < timestamp;
  }

  /** Appends a version's value, as the column's type. */
  void append(Version cell, VectorBuilder out) {
    stored.truncate(0);
    cell.appendValue(value, stored);
    reader.append(stored.vector(), 0, cell.longValue(type.id()), out);
  }
}
