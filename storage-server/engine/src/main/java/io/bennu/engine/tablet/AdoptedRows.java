package io.bennu.engine.tablet;

import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionedRows;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Files rows that come with their versions in the deltas of tablets that nobody reads yet. */
public final class AdoptedRows {
  private AdoptedRows() {}

  /**
   * Each row becomes a place holder with changes. Returns by how many bytes the deltas grew.
   *
   * @param versions as in {@link VersionedRows}
   */
  public static long add(Tablets tablets, KeyedWrite rows, ChangeList versions, long lastCommit) {
    BytesVector keys = rows.keys();
    Map<Tablet, IntStream.Builder> added = new HashMap<>();
    for (int index = 0; index < versions.count(); ) {
      int row = versions.row(index);
      Tablet tablet = tablets.holding(keys.data(), keys.start(row), keys.end(row));
      Version first = new Version(versions.data(), versions.start(index));
      int place = tablet
          .delta()
          .builder()
          .addKey(
              keys.data(),
              keys.start(row),
              keys.end(row),
              rows.hash(row),
              first.timestamp(),
              first.commit(),
              null);
      added.computeIfAbsent(tablet, unused -> IntStream.builder()).add(row);
      for (; index < versions.count() && versions.row(index) == row; index++) {
        tablet.delta().addChange(0, place, versions.data(), versions.start(index));
      }
    }
    long grown = 0;
    for (var entry : added.entrySet()) {
      Delta delta = entry.getKey().delta();
      int[] positions = entry.getValue().build().toArray();
      grown -= delta.byteSize();
      delta.builder().addValues(rows.columns(), rows.rows()::column, positions, positions.length);
      delta.noteAdded(lastCommit);
      grown += delta.byteSize();
    }
    return grown;
  }
}
