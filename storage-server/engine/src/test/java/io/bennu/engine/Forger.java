package io.bennu.engine;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.GroupBuilder;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Patch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Shedding;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stores what only a faulty compaction would: a table whose checksums hold, and that is wrong. */
final class Forger {
  static final long COMMIT = 77;
  static final long TIMESTAMP = 99;

  private final Engine engine;
  private final BlobStore blobs;
  private final Table table;

  /** The table has the columns of {@link Fixtures#createSimple}, and no rows. */
  Forger(Engine engine, TableSchema table) {
    this.engine = engine;
    this.blobs = engine.parts().blobs();
    this.table = engine.parts().catalog().get(table.id());
  }

  /** Each character is a row's key, and each key its N. */
  Group group(String keys) {
    return group(keys, -1);
  }

  /** One row, if there is such a row, claims to have a history, and has none. */
  Group group(String keys, int rowWithLostHistory) {
    List<Column> columns = table.definition().current().columns().subList(1, 2);
    GroupBuilder builder = new GroupBuilder(columns, 1 << 10, new Shedding.Builder(0, 0), blobs);
    BatchBuilder values = new BatchBuilder(List.of(columns.get(0).type()), keys.length());
    BytesVector vector = vectorOf(keys);
    for (int row = 0; row < keys.length(); row++) {
      int[] set = row == rowWithLostHistory ? null : new int[] {columns.get(0).id()};
      builder.addRow(vector, row, TIMESTAMP, COMMIT, set);
      values.column(0).appendValue(columns.get(0).type(), (long) keys.charAt(row));
      values.endRow();
    }
    builder.addValues(values.batch());
    return builder.build();
  }

  private static BytesVector vectorOf(String keys) {
    BytesVectorBuilder vector = new BytesVectorBuilder(keys.length());
    keys.chars().forEach(key -> vector.append(new byte[] {(byte) key}, 0, 1));
    return vector.vector();
  }

  /** The same group, with a patch that deletes a row so many times. */
  Group patched(Group group, int row, int times) {
    ByteWriter delete = new ByteWriter(32);
    Change.begin(delete, new Stamp(TIMESTAMP, COMMIT, false), true, 0);
    ChangeList changes = ChangeList.EMPTY;
    for (int i = 0; i < times; i++) {
      changes = changes.append(row, delete.array(), 0);
    }
    return group.withPatch(Patch.NONE.then(Rows.all(group, changes), COMMIT, blobs));
  }

  /** The same tablet, after an edit of its manifest. */
  Tablet misdescribed(Tablet tablet, Consumer<byte[]> edit) {
    byte[] manifest = tablet.manifest();
    edit.accept(manifest);
    return Tablet.fromManifest(tablet.id(), manifest, blobs);
  }

  /** The same group, after an edit of what its run's list says of it. */
  Group misdescribed(Group group, Consumer<byte[]> edit) {
    ByteWriter out = new ByteWriter(64);
    group.write(out);
    byte[] bytes = out.toArray();
    edit.accept(bytes);
    return Group.read(new ByteReader(bytes), blobs);
  }

  /** A run of groups with these keys. */
  Run run(String... groups) {
    return run(String.join("", groups), Stream.of(groups).map(this::group).toList());
  }

  Run run(String keysInFilter, List<Group> groups) {
    BytesVector keys = vectorOf(keysInFilter);
    long[] hashes = IntStream.range(0, keysInFilter.length())
        .mapToLong(row -> KeySearch.hash(keys, row))
        .toArray();
    return Run.create(groups, hashes, 0, hashes.length, blobs);
  }

  void store(Run... runs) {
    store(List.of(new Tablet(1, KeyRange.ALL, List.of(runs), COMMIT, 0)));
  }

  /** Only on the disk: the running engine still has the table empty. */
  void store(List<Tablet> tablets) {
    Edits edits = new Edits();
    table.tablets().list().forEach(old -> Catalog.deleteManifest(table, old, edits));
    for (Tablet tablet : tablets) {
      Catalog.putManifest(table, tablet, edits);
      tablet.blobs().forEach(blob -> blobs.attach(blob, edits));
    }
    engine.parts().entries().write(edits, true);
  }
}
