package io.bennu.engine.copy;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.admin.CopyReply;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.copy.Tally;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.HeldGroup;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionedRows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.scan.Slice;
import io.bennu.engine.scan.SliceReader;
import io.bennu.engine.scan.SliceWalk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Goes through every row that a table stores, with its versions, and tallies both those and the
 * rows as a query reads them. The caller holds a pin of the tablets.
 */
final class TableWalk {
  private final TableSchema schema;
  private final Table table;
  private final Visibility everyVersion;
  private final SliceWalk slices;
  private final SliceReader reader;
  private final RowVersions versions;
  private final BatchBuilder keys;
  private final ByteWriter changes = new ByteWriter(1 << 12);
  private final ByteWriter item = new ByteWriter(256);
  private final List<Column> columns;
  private Tally rowTally = Tally.NONE;
  private Tally versionTally = Tally.NONE;

  /**
   * @param definition the table's at the commit
   * @param millis the time at which expiry is judged
   */
  TableWalk(Table table, Definition definition, long commit, long millis) {
    this.schema = definition.current();
    this.table = table;
    this.everyVersion = new Visibility(commit, ReadView.UNBOUNDED);
    List<Column> key = Lists.map(schema.key(), KeyPart::column);
    this.columns = Lists.concat(key, Lists.filter(schema.columns(), column -> !column.isKey()));
    this.slices = new SliceWalk(
        new ScanContext(
            new ScanRequest(schema, columns, Plan.Direction.FORWARD),
            table.tablets(),
            table.rowKeys(),
            everyVersion,
            Long.MAX_VALUE,
            null,
            (tablet, nanos) -> {},
            Admission.NEVER),
        new KeySelection.Ranges(List.of(KeyRange.ALL), null));
    this.reader = new SliceReader(
        columns,
        Visibility.of(definition.lifetimes(), commit, ReadView.UNBOUNDED, () -> millis),
        nanos -> {});
    this.versions = new RowVersions(definition::findColumn);
    this.keys = new BatchBuilder(Lists.map(key, Column::type), 16);
  }

  /** Appends the next rows as {@link VersionedRows}, and returns how many; -1 at the end. */
  int step(ByteWriter out) {
    Slice slice = slices.next();
    if (slice == null) {
      return -1;
    }
    tallyRows(reader.read(slice));
    Batch all = reader.readAll(slice);
    Batch keyColumns = Batch.lazy(schema.key().size(), all.size(), all::column);
    int[] kept = new int[slice.size()];
    int count = 0;
    int position = 0;
    changes.truncate(0);
    for (Rows part : slice.parts()) {
      Rows held = HeldGroup.hold(part);
      BytesVector stored = held.block().keys();
      for (int index = 0; index < part.count(); index++, position++) {
        int row = held.row(index);
        if (versions.load(held, row, everyVersion).size() > 0) {
          addVersions(count, Bytes.hash(stored.data(), stored.start(row), stored.end(row)));
          kept[count++] = position;
        }
      }
    }
    if (count > 0) {
      keys.truncate(0);
      keys.append(keyColumns.select(kept, count));
      VersionedRows.write(keys.batch(), changes, out);
    }
    return count;
  }

  private void tallyRows(@Nullable Batch rows) {
    for (int row = 0; rows != null && row < rows.rowCount(); row++) {
      item.truncate(0);
      int position = rows.position(row);
      for (int column = 0; column < columns.size(); column++) {
        Vector values = rows.column(column);
        if (values.isNull(position)) {
          item.putCount(0);
        } else if (values instanceof BytesVector bytes) {
          item.putCount(1 + bytes.end(position) - bytes.start(position));
          item.put(bytes.data(), bytes.start(position), bytes.end(position));
        } else {
          item.putCount(1);
          item.putLong(((LongVector) values).values()[position]);
        }
      }
      rowTally = rowTally.with(item);
    }
  }

  private void addVersions(int row, long keyHash) {
    for (int index = 0; index < versions.size(); index++) {
      Version version = versions.get(index);
      ChangeList.put(row, version, changes);
      item.truncate(0);
      item.putLong(keyHash);
      item.putCount(index);
      version.writeContent(item);
      versionTally = versionTally.with(item);
    }
  }

  /** Ask at the end. */
  CopyReply.Whole whole() {
    return new CopyReply.Whole(rowTally, versionTally, table.tablets().horizon());
  }
}
