package io.bennu.api.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.Commit;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.type.DataType;
import io.bennu.api.type.ValueSize;
import io.bennu.api.type.Values;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a store requires of {@link RowMutation}s, whichever client made them. */
public final class MutationRules {
  private MutationRules() {}

  /** Checks both branches of a condition. Returns the families that values may be written to. */
  public static Set<String> check(TableSchema table, List<RowMutation> rows) {
    if (MappedTables.isForeign(table)) {
      throw MappedTables.foreignIsReadOnly(table);
    } else if (!table.options().raw()) {
      throw SqlError.NOT_WRITABLE.with(
          "Table %s is not raw, so its cells are written with SQL: UPSERT takes dynamic columns."
              .formatted(table.name()));
    }
    Set<String> written = new HashSet<>(4);
    for (RowMutation row : rows) {
      if (row.row().length == 0) {
        throw SqlError.BAD_ARGUMENT.with(
            "A row of " + table.name() + " needs a key that is not empty.");
      }
      if (row.condition() != null) {
        Cells.requireFamily(table, row.condition().family());
      }
      check(table, row.row(), row.edits(), written);
      check(table, row.row(), row.otherwise(), written);
    }
    return written;
  }

  private static void check(
      TableSchema table, byte[] row, List<CellEdit> edits, Set<String> written) {
    for (int i = 0; i < edits.size(); i++) {
      check(table, row, edits.get(i), written);
    }
  }

  private static void check(TableSchema table, byte[] row, CellEdit edit, Set<String> written) {
    CellEdit.Kind kind = edit.kind();
    boolean known = written.contains(edit.family());
    if (!known && kind != CellEdit.Kind.DELETE_ROW) {
      Cells.requireFamily(table, edit.family());
    }
    if (edit.timestamp() < (kind == CellEdit.Kind.DELETE_VERSION ? 0 : Commit.CLOCK)) {
      throw SqlError.BAD_ARGUMENT.with("The timestamp %d of %s is negative. Give one from 0 up."
          .formatted(edit.timestamp(), describe(table, edit)));
    }
    if (edit.value().length > DataType.MAX_VALUE_BYTES) {
      throw ValueSize.tooLarge("The value of " + describe(table, edit));
    }
    if (kind == CellEdit.Kind.PUT || kind == CellEdit.Kind.INCREMENT) {
      requireShortKey(table, row, edit.qualifier());
      if (!known) {
        written.add(edit.family());
      }
    }
  }

  /** In a key, a zero byte takes two, and two more end each part. */
  private static void requireShortKey(TableSchema table, byte[] row, byte[] qualifier) {
    if (2L * (row.length + qualifier.length + 2) <= KeyCodec.MAX_KEY_BYTES) {
      return;
    }
    long bytes = (long) ByteKeys.of(row).bytes().length + ByteKeys.of(qualifier).bytes().length;
    if (bytes > KeyCodec.MAX_KEY_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A cell of %s has a row key of %d bytes and a qualifier of %d. Together they may take 64 KB, where a zero byte counts twice. Use shorter ones, such as hashes."
              .formatted(table.name(), row.length, qualifier.length));
    }
  }

  /** What an increment makes of a cell's newest value, if it has one. */
  public static long sum(TableSchema table, CellEdit increment, byte @Nullable [] value) {
    try {
      return Math.addExact(
          value == null ? 0 : counter(table, increment, value),
          counter(table, increment, increment.value()));
    } catch (ArithmeticException e) {
      throw SqlError.OUT_OF_RANGE.with(
          "The increment would take " + describe(table, increment) + " beyond 64 bits.", e);
    }
  }

  private static long counter(TableSchema table, CellEdit increment, byte[] value) {
    if (value.length != Long.BYTES) {
      throw SqlError.BAD_CAST.with("Cannot increment %s: a counter has 8 bytes, and this has %d."
          .formatted(describe(table, increment), value.length));
    }
    return ByteBuffer.wrap(value).getLong();
  }

  private static String describe(TableSchema table, CellEdit edit) {
    return "the cell %s of %s"
        .formatted(
            Values.toSql(edit.family() + ":" + new String(edit.qualifier(), UTF_8)), table.name());
  }
}
