package io.bennu.engine.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.Cells;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.expr.TextPatterns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a table's rows, and through the wanted cells of each by family and qualifier. It
 * holds one slice of the table and of each companion, however wide a row is. One thread at a time.
 */
final class CellWalk {
  final Reading reading;
  final Table table;
  final TableSchema schema;
  final KeySelection rows;
  final CellFilter filter;
  final boolean reverse;
  final long goal;
  final Visibility visibility;
  final List<FamilyCells> families = new ArrayList<>(2);

  private final @Nullable Predicate<String> pattern;

  /** Null for a raw table. */
  private final @Nullable RowCursor own;

  private @Nullable RowVersions versions;
  private boolean loaded;
  private byte @Nullable [] rowData;
  private int rowStart;
  private int rowEnd;
  private int family;

  /**
   * @param schema the version whose columns count as declared
   * @param reverse whether rows, families and qualifiers all descend
   * @param goal about how many cells the caller will take
   */
  CellWalk(
      Reading reading,
      Table table,
      TableSchema schema,
      KeySelection rows,
      CellFilter filter,
      boolean reverse,
      long goal) {
    this.reading = reading;
    this.table = table;
    this.schema = schema;
    this.rows = rows;
    this.filter = filter;
    this.reverse = reverse;
    this.goal = goal;
    this.visibility = reading.of(table);
    this.pattern =
        filter.qualifierPattern() == null ? null : TextPatterns.matching(filter.qualifierPattern());
    for (String name : inOrder(Cells.families(schema))) {
      List<KeyRange> qualifiers = narrowed(filter.qualifiers(name), filter.qualifierPattern());
      if (!qualifiers.isEmpty()) {
        families.add(new FamilyCells(this, name, qualifiers));
      }
    }
    if (reverse) {
      Collections.reverse(families);
    }
    this.own = schema.options().raw() || families.isEmpty()
        ? null
        : new RowCursor(reading, table, visibility, keyColumns(), rows, reverse, goal);
  }

  /** Only the qualifiers that start as the pattern does can match it. */
  private static List<KeyRange> narrowed(List<KeyRange> qualifiers, @Nullable String pattern) {
    // Any bytes that are not UTF-8 are read as the replacement character.
    String start =
        pattern == null ? "" : TextPatterns.plainStart(pattern).replaceFirst("(?s)\\uFFFD.*", "");
    if (start.isEmpty()) {
      return qualifiers;
    }
    KeyRange possible = ByteKeys.startingWith(start.getBytes(UTF_8));
    return KeyPrefixes.between(qualifiers, possible.start(), possible.end());
  }

  /** As SQL orders text. */
  static List<String> inOrder(Collection<String> families) {
    List<String> sorted = new ArrayList<>(families);
    sorted.sort((a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8)));
    return sorted;
  }

  List<Column> keyColumns() {
    return schema.key().stream().map(KeyPart::column).toList();
  }

  /** The row may turn out to have none of the wanted cells. */
  boolean nextRow() {
    family = 0;
    loaded = false;
    if (own == null) {
      return nextRawRow();
    }
    while (own.next()) {
      if (own.exists()) {
        setRow(own.keyData(), own.keyStart(), own.keyEnd());
        families.forEach(FamilyCells::startRow);
        return true;
      }
    }
    return false;
  }

  private boolean nextRawRow() {
    CompanionCursor first = null;
    for (int i = 0; i < families.size(); i++) {
      CompanionCursor cursor = families.get(i).leaveRow();
      if (cursor != null
          && (first == null
              || first.compareRow(cursor.data(), cursor.rowStart(), cursor.rowEnd()) > 0
                  != reverse)) {
        first = cursor;
      }
    }
    if (first != null) {
      setRow(first.data(), first.rowStart(), first.rowEnd());
    }
    return first != null;
  }

  private void setRow(byte[] data, int start, int end) {
    rowData = data;
    rowStart = start;
    rowEnd = end;
  }

  /** Negative if the walk has not reached the cursor's row, and positive if it has passed it. */
  int orderTo(CompanionCursor cursor) {
    if (rowData == null) {
      return -1;
    }
    int order = Integer.signum(cursor.compareRow(rowData, rowStart, rowEnd));
    return reverse ? order : -order;
  }

  /** Moves to the row's next cell, and returns the index of its family, or -1 at the row's end. */
  int nextCell() {
    for (; family < families.size(); family++) {
      if (families.get(family).next()) {
        return family;
      }
    }
    return -1;
  }

  Key row() {
    return Key.copyOf(requireNonNull(rowData), rowStart, rowEnd);
  }

  void appendKeyPart(int part, VectorBuilder out) {
    if (own != null) {
      out.append(own.column(part), own.position());
    } else {
      BytesVectorBuilder bytes = (BytesVectorBuilder) out;
      ByteKeys.decode(requireNonNull(rowData), rowStart, bytes.nextValue());
      bytes.endValue();
    }
  }

  /** Whether the pattern, if any, matches the qualifier whose key starts there. */
  boolean matches(byte[] key, int from) {
    if (pattern == null) {
      return true;
    }
    ByteWriter text = new ByteWriter(32);
    ByteKeys.decode(key, from, text);
    return pattern.test(new String(text.array(), 0, text.size(), UTF_8));
  }

  /** Those of the row's declared cells. Only the wanted columns are read. */
  RowVersions versions() {
    if (versions == null) {
      Map<Integer, Column> wanted = families.stream()
          .flatMap(FamilyCells::declaredColumns)
          .collect(Collectors.toMap(Column::id, column -> column));
      versions = new RowVersions(wanted::get);
    }
    if (!loaded) {
      requireNonNull(own).load(versions);
      loaded = true;
    }
    return versions;
  }
}
