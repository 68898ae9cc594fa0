package io.bennu.jdbc;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.cells.Bytes;
import io.bennu.cells.Cell;
import io.bennu.jdbc.session.CellCalls;
import org.jspecify.annotations.Nullable;

/** Makes cells of a batch in the {@link CellCalls#SHAPE}. Neighbours share what they repeat. */
final class BatchCells {
  private final Batch batch;
  private final BytesVector keys;
  private final BytesVector families;
  private final BytesVector qualifiers;
  private final long[] timestamps;
  private final BytesVector values;
  private final @Nullable String[] familyByEntry;

  /** Empty if the dictionary is larger than the batch. */
  private final @Nullable Bytes[] qualifierByEntry;

  private @Nullable Bytes row;
  private int rowEntry = -1;

  BatchCells(Batch batch) {
    this.batch = batch;
    keys = (BytesVector) batch.column(0);
    families = (BytesVector) batch.column(1);
    qualifiers = (BytesVector) batch.column(2);
    timestamps = ((LongVector) batch.column(3)).values();
    values = (BytesVector) batch.column(4);
    familyByEntry = new String[families.entryCount()];
    int entries = qualifiers.entryCount();
    qualifierByEntry = new Bytes[entries <= batch.rowCount() ? entries : 0];
  }

  Cell cell(int index) {
    int at = batch.position(index);
    return new Cell(row(index), family(at), qualifier(at), timestamps[at], bytes(values, at));
  }

  Bytes row(int index) {
    int at = batch.position(index);
    int entry = keys.entry(at);
    if (row == null
        || (entry != rowEntry && !row.matches(keys.data(), keys.start(at), keys.end(at)))) {
      row = bytes(keys, at);
    }
    rowEntry = entry;
    return row;
  }

  private String family(int position) {
    int entry = families.entry(position);
    String family = familyByEntry[entry];
    if (family == null) {
      family = bytes(families, position).toText();
      familyByEntry[entry] = family;
    }
    return family;
  }

  private Bytes qualifier(int position) {
    int entry = qualifiers.entry(position);
    Bytes qualifier = entry < qualifierByEntry.length ? qualifierByEntry[entry] : null;
    if (qualifier == null) {
      qualifier = bytes(qualifiers, position);
      if (entry < qualifierByEntry.length) {
        qualifierByEntry[entry] = qualifier;
      }
    }
    return qualifier;
  }

  private static Bytes bytes(BytesVector vector, int position) {
    return Bytes.of(vector.data(), vector.start(position), vector.end(position));
  }
}
