package io.bennu.api;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that reads and then writes one table. The first branch whose source has a row is
 * taken, and all read the same snapshot.
 *
 * @param via as for a {@link Write}
 */
public record Change(TableSchema table, List<ObjectVersion> via, List<Change.Branch> branches) {
  /** A plan, and what each of its rows does. Without an action, they are not counted. */
  public record Branch(Plan source, @Nullable Action action) {}

  /**
   * One way of writing the source's rows. Values are converted by {@link Column#assign}.
   *
   * @param columns the key columns in key order, then any others
   * @param fields for each column, the field of the source that holds its value
   * @param when a BOOLEAN field that is true in the rows to write, or {@link #ALWAYS}
   */
  public record Action(Write.Kind kind, List<Column> columns, List<Integer> fields, int when) {
    public static final int ALWAYS = -1;

    /** Those rows of a batch of the source that it writes. */
    public Batch select(Batch rows) {
      if (when == ALWAYS) {
        return rows;
      }
      Vector flags = rows.column(when);
      int[] positions = new int[rows.rowCount()];
      int count = 0;
      for (int row = 0; row < positions.length; row++) {
        if (Boolean.TRUE.equals(flags.box(DataType.BOOLEAN, rows.position(row)))) {
          positions[count++] = rows.position(row);
        }
      }
      return rows.select(positions, count);
    }
  }
}
