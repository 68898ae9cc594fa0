package io.bennu.jdbc;

import io.bennu.api.Commit;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellCondition;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cells.Bytes;
import io.bennu.cells.Condition;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.cells.Span;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Checks what an application gives the cell API, and puts it in the store's terms. */
final class CellRequests {
  private CellRequests() {}

  static RawDdl creation(TableName table, boolean ifNotExists, Family[] families)
      throws SQLException {
    Map<String, Retention> retention = new LinkedHashMap<>();
    for (Family family : Errors.required(families, "The list of families")) {
      String name = Errors.required(Errors.required(family, "A family").name(), "A family's name");
      if (retention.containsKey(name)) {
        throw Errors.of(
            SqlError.BAD_ARGUMENT,
            "The family '%s' of %s is given twice. Give each once.".formatted(name, table));
      }
      retention.put(
          name,
          Errors.guard(() -> new Retention(
              millis(family.history(), Retention.DEFAULT.historyMillis()),
              family.versions(),
              family.keepsDeleted(),
              millis(family.ttl(), Retention.FOREVER))));
    }
    TableOptions options = TableOptions.DEFAULT.withRetention(Retention.DEFAULT, retention);
    return new RawDdl.Create(table, ifNotExists, List.copyOf(retention.keySet()), options);
  }

  /** A duration too long to count becomes {@link Retention#FOREVER}. */
  private static long millis(@Nullable Duration duration, long otherwise) {
    return duration == null ? otherwise : TimeUnit.MILLISECONDS.convert(duration);
  }

  static RowMutation mutation(Mutation mutation) throws SQLException {
    List<Mutation.Edit> given = Errors.required(mutation, "The mutation").edits();
    List<CellEdit> edits = new ArrayList<>(given.size());
    for (int i = 0; i < given.size(); i++) {
      edits.add(edit(given.get(i)));
    }
    return new RowMutation(bytes(mutation.row(), "The row key"), edits);
  }

  static RowMutation conditional(
      Condition condition, Mutation mutation, @Nullable Mutation otherwise) throws SQLException {
    CellCondition test = condition(Errors.required(condition, "The condition"));
    RowMutation held = mutation(mutation);
    List<CellEdit> failed = otherwise == null ? List.of() : mutation(otherwise).edits();
    if (otherwise != null && !otherwise.row().equals(mutation.row())) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT,
          "The mutations are of two rows, %s and %s. Give both the row that is checked."
              .formatted(mutation.row(), otherwise.row()));
    }
    return new RowMutation(held.row(), test, held.edits(), failed);
  }

  private static CellEdit edit(Mutation.Edit edit) throws SQLException {
    Errors.requireNotNegative(edit.timestamp().orElse(0), "The timestamp");
    long timestamp = edit.timestamp().orElse(Commit.CLOCK);
    byte[] qualifier = bytes(edit.qualifier(), "The qualifier");
    return switch (edit.kind()) {
      case PUT ->
        CellEdit.put(family(edit.family()), qualifier, timestamp, bytes(edit.value(), "The value"));
      case DELETE_VERSION -> CellEdit.deleteVersion(family(edit.family()), qualifier, timestamp);
      case DELETE_COLUMN -> CellEdit.deleteColumn(family(edit.family()), qualifier);
      case DELETE_FAMILY -> CellEdit.deleteFamily(family(edit.family()));
      case DELETE_ROW -> CellEdit.deleteRow();
    };
  }

  private static CellCondition condition(Condition condition) throws SQLException {
    return new CellCondition(
        family(condition.family()),
        bytes(condition.qualifier(), "The qualifier"),
        CellCondition.Test.valueOf(Errors.required(condition.test(), "The test").name()),
        bytes(condition.value(), "The value"));
  }

  static CellScan scan(TableName table, Read read) throws SQLException {
    Errors.requireNotNegative(read.rowLimit(), "The limit");
    List<KeyRange> rows = new ArrayList<>(1);
    for (Span span : read.rows()) {
      rows.addAll(ranges(span));
    }
    List<CellFilter.Columns> chosen = new ArrayList<>(read.columns().size());
    for (Read.Columns columns : read.columns()) {
      for (KeyRange range : ranges(columns.qualifiers())) {
        chosen.add(new CellFilter.Columns(family(columns.family()), range));
      }
    }
    Read.Versions time = read.time();
    CellFilter filter = Errors.guard(() -> new CellFilter(
        read.columns().isEmpty() ? CellFilter.ALL_COLUMNS : chosen,
        read.qualifierPattern(),
        time.min(),
        // The bound of a read as of the last timestamp but one is no bound.
        Math.min(time.max(), time.asOf()),
        time.count()));
    return new CellScan(table, rows, read.reversed(), filter, read.rowLimit());
  }

  /** One range, or none if the span is empty. */
  private static List<KeyRange> ranges(Span span) throws SQLException {
    if (span instanceof Span.One one) {
      return List.of(ByteKeys.only(bytes(one.key(), "The key")));
    } else if (span instanceof Span.Prefix prefix) {
      return List.of(ByteKeys.startingWith(bytes(prefix.prefix(), "The prefix")));
    }
    Span.Range range = (Span.Range) Errors.required(span, "The span");
    Key start = range.start() == null ? Key.MIN : ByteKeys.of(range.start().toArray());
    Key end = range.end() == null ? Key.MAX : ByteKeys.of(range.end().toArray());
    int order = start.compareTo(end);
    if (order > 0) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT,
          "The range starts at %s, after its end, %s. Give the lower key first, also to read in reverse."
              .formatted(range.start(), range.end()));
    }
    return order == 0 ? List.of() : List.of(new KeyRange(start, end));
  }

  /** To the store, an empty name can mean every family. */
  static String family(String name) throws SQLException {
    if (Errors.required(name, "The family").isEmpty()) {
      throw Errors.of(
          SqlError.UNKNOWN_FAMILY, "The family's name is empty. Name one of the table's.");
    }
    return name;
  }

  static byte[] bytes(Bytes bytes, String what) throws SQLException {
    return Errors.required(bytes, what).toArray();
  }
}
