package io.bennu.rpc.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.bennu.api.Commit;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellCondition;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Shapes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * The scans and mutations of cells as bytes. They are written by hand, since one crosses the wire
 * for every get and put. docs/wire-format.md gives the layout.
 */
public final class CellMessages {
  private static final List<CellEdit.Kind> KINDS = List.of(CellEdit.Kind.values());
  private static final List<CellCondition.Test> TESTS = List.of(CellCondition.Test.values());

  /** About what an edit or a row takes in memory once it is read, beside its bytes. */
  private static final int OBJECT_BYTES = 128;

  /** Added to an edit's kind if a timestamp follows. */
  private static final int DATED = 0x80;

  private CellMessages() {}

  public static ByteString encode(CellScan scan) {
    ByteWriter out = new ByteWriter(128);
    put(scan.table(), out);
    out.putCount(scan.rows().size());
    scan.rows().forEach(range -> put(range, out));
    out.putBoolean(scan.reverse());
    CellFilter filter = scan.filter();
    out.putCount(filter.columns().size());
    for (CellFilter.Columns columns : filter.columns()) {
      out.putString(columns.family());
      put(columns.qualifiers(), out);
    }
    out.putBoolean(filter.qualifierPattern() != null);
    if (filter.qualifierPattern() != null) {
      out.putString(filter.qualifierPattern());
    }
    out.putLong(filter.minTimestamp());
    out.putLong(filter.maxTimestamp());
    out.putCount(filter.versions());
    out.putLong(scan.rowLimit());
    return UnsafeByteOperations.unsafeWrap(out.array(), 0, out.size());
  }

  public static CellScan decodeScan(ByteString bytes) {
    ByteReader in = new ByteReader(bytes.toByteArray());
    return new CellScan(
        getName(in),
        in.getList(CellMessages::getRange),
        in.getBoolean(),
        new CellFilter(
            in.getList(item -> new CellFilter.Columns(item.getString(), getRange(item))),
            in.getBoolean() ? in.getString() : null,
            in.getLong(),
            in.getLong(),
            in.getCount()),
        in.getLong());
  }

  private static void put(KeyRange range, ByteWriter out) {
    out.putBytes(range.start().bytes());
    out.putBytes(range.end().bytes());
  }

  private static KeyRange getRange(ByteReader in) {
    Key start = Key.wrap(in.getBytes());
    byte[] bytes = in.getBytes();
    Key end = bytes.length == 0 ? Key.MAX : Key.wrap(bytes);
    if (start.compareTo(end) >= 0) {
      throw Protocol.violation("a range ends before it starts");
    }
    return new KeyRange(start, end);
  }

  public static void put(TableName table, ByteWriter out) {
    out.putString(table.schema());
    out.putString(table.name());
  }

  public static TableName getName(ByteReader in) {
    return new TableName(in.getString(), in.getString());
  }

  public static void put(List<RowMutation> rows, ByteWriter out) {
    Map<String, Integer> families = new HashMap<>(4);
    out.putCount(rows.size());
    for (RowMutation row : rows) {
      out.putBytes(row.row());
      CellCondition condition = row.condition();
      out.putBoolean(condition != null);
      if (condition != null) {
        out.putString(condition.family());
        out.putBytes(condition.qualifier());
        out.putByte(TESTS.indexOf(condition.test()));
        out.putBytes(condition.value());
      }
      putEdits(row.edits(), families, out);
      putEdits(row.otherwise(), families, out);
    }
  }

  /** A family is spelt out at its first use, and known by its number from then on. */
  private static void putEdits(
      List<CellEdit> edits, Map<String, Integer> families, ByteWriter out) {
    out.putCount(edits.size());
    for (CellEdit edit : edits) {
      boolean dated = edit.timestamp() != Commit.CLOCK;
      out.putByte(KINDS.indexOf(edit.kind()) | (dated ? DATED : 0));
      Integer known = families.get(edit.family());
      out.putCount(known == null ? families.size() : known);
      if (known == null) {
        families.put(edit.family(), families.size());
        out.putString(edit.family());
      }
      out.putBytes(edit.qualifier());
      if (dated) {
        out.putLong(edit.timestamp());
      }
      out.putBytes(edit.value());
    }
  }

  /** {@code memory} is told what each part takes, and may throw to stop the reading. */
  public static List<RowMutation> getRows(ByteReader in, LongConsumer memory) {
    List<String> families = new ArrayList<>(4);
    return in.getList(row -> {
      byte[] key = in.getBytes();
      memory.accept(OBJECT_BYTES + (long) key.length);
      return new RowMutation(
          key,
          in.getBoolean()
              ? new CellCondition(
                  in.getString(), in.getBytes(), one(TESTS, in.getByte()), in.getBytes())
              : null,
          getEdits(in, families, memory),
          getEdits(in, families, memory));
    });
  }

  private static List<CellEdit> getEdits(
      ByteReader in, List<String> families, LongConsumer memory) {
    int count = in.getItemCount();
    memory.accept((long) OBJECT_BYTES * count);
    int start = in.position();
    List<CellEdit> edits = count == 0 ? List.of() : new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      int kind = in.getByte();
      int family = in.getCount();
      if (family == families.size()) {
        families.add(in.getString());
      }
      edits.add(new CellEdit(
          one(KINDS, kind & ~DATED),
          one(families, family),
          in.getBytes(),
          (kind & DATED) == 0 ? Commit.CLOCK : in.getLong(),
          in.getBytes()));
    }
    memory.accept(in.position() - start);
    return edits;
  }

  private static <T> T one(List<T> choices, int number) {
    if (number >= choices.size()) {
      throw Shapes.unknown("edit, family or test of a cell numbered " + number);
    }
    return choices.get(number);
  }
}
