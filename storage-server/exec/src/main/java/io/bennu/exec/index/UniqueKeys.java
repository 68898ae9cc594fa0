package io.bennu.exec.index;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.exec.constraint.RowWrite;
import io.bennu.exec.hash.BytesIds;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges a unique index as a commit leaves it. Its key has the row's own key in it only if a part
 * is NULL, so two rows violate it exactly when their entries have the same key.
 */
public final class UniqueKeys {
  private UniqueKeys() {}

  /**
   * Refuses entries that share a key with each other, or with one that stays in the index.
   *
   * @param isStored whether the index had, before the commit, the key of a row of {@code added}
   */
  public static void require(
      TableSchema table,
      Index index,
      @Nullable RowWrite removed,
      RowWrite added,
      IntPredicate isStored) {
    if (removed == null && added.isAscending()) {
      for (int row = 0; row < added.rows().size(); row++) {
        if (isStored.test(row)) {
          throw duplicate(table, index, added.rows(), row);
        }
      }
      return;
    }
    BytesIds numbers = new BytesIds();
    int freedKeys = removed == null ? 0 : removed.rows().size();
    for (int row = 0; removed != null && row < freedKeys; row++) {
      number(numbers, removed.keys(), row);
    }
    BitSet taken = new BitSet();
    for (int row = 0; row < added.rows().size(); row++) {
      int key = number(numbers, added.keys(), row);
      if (taken.get(key) || (key >= freedKeys && isStored.test(row))) {
        throw duplicate(table, index, added.rows(), row);
      }
      taken.set(key);
    }
  }

  private static int number(BytesIds numbers, BytesVector keys, int row) {
    return numbers.idOf(keys.data(), keys.start(row), keys.end(row), true);
  }

  private static BennuException duplicate(TableSchema table, Index index, Batch entries, int row) {
    StringJoiner parts = new StringJoiner(", ", "(", ")");
    StringJoiner values = new StringJoiner(", ", "(", ")");
    for (int part = index.firstPart(); part < index.firstPart() + index.partCount(); part++) {
      parts.add(index.expressions().get(part).sql());
      values.add(Values.toSql(
          entries.column(part).box(index.storage().columns().get(part).type(), row)));
    }
    return SqlError.UNIQUE_VIOLATED.with(
        "Unique constraint %s does not allow two rows of %s with %s = %s. Change or delete one of them."
            .formatted(index.name().name(), table.name(), parts, values));
  }
}
