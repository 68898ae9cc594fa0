package io.bennu.engine.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.Cells;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Steps through one family's cells in one row after another: declared, dynamic and the marker. */
final class FamilyCells {
  private static final Column MARKER =
      new Column(VersionFinder.MARKER, "", Cells.MARKER, DataType.VARCHAR, false, "x");

  private static final int STEPS_PER_SEEK = 256;

  private record Declared(Column column, Key qualifier, Retentions retentions) {}

  final String name;
  private final CellWalk walk;
  private final CellFilter filter;
  private final ShownVersions kept;
  private final List<Declared> declared = new ArrayList<>();
  private final @Nullable Dynamic dynamic;
  private int nextDeclared;

  /** The current cell, if it is declared. */
  private @Nullable Declared current;

  /** The current cell's versions, or null if it has one, which the companion's cursor holds. */
  private @Nullable List<Version> versions;

  /** The family's companion, and where the walk is in it. */
  private final class Dynamic {
    final Companion companion;
    final Visibility visibility;
    final List<KeyRange> qualifiers;
    CompanionCursor cursor;
    private @Nullable RowVersions history;
    private @Nullable Retentions retentions;
    boolean used = true;
    boolean ended;

    Dynamic(Companion companion, List<KeyRange> qualifiers) {
      this.companion = companion;
      this.visibility = walk.reading.of(companion.table());
      this.qualifiers = qualifiers;
      this.cursor = open(walk.rows);
    }

    private CompanionCursor open(KeySelection rows) {
      return new CompanionCursor(
          walk.reading, companion, visibility, rows, qualifiers, walk.reverse, walk.goal);
    }

    void seekPastRow() {
      cursor = open(KeyPrefixes.beyond(walk.rows, cursor.row(), walk.reverse));
    }

    /** Moves off a cell that was used. Returns false at the end. */
    boolean settle() {
      if (used && !ended) {
        ended = !cursor.next();
        used = false;
      }
      return !ended;
    }

    /** Returns whether the cell has any version to show. */
    boolean use() {
      used = true;
      RowCursor cells = cursor.cells;
      if (!cells.exists() || !walk.matches(cursor.data(), cursor.rowEnd())) {
        return false;
      }
      long newest = cells.lastWrite();
      boolean wanted = newest <= filter.maxTimestamp();
      if (newest < filter.minTimestamp()) {
        return false;
      } else if ((wanted && filter.versions() == 1) || cells.hasOneVersion()) {
        versions = null;
        return wanted;
      }
      Definition definition = companion.table().definition();
      if (history == null) {
        history = new RowVersions(definition::column);
        retentions = new Retentions(definition, TableOptions::retention, walk.reading.now());
      }
      versions = kept.of(
          cells.load(history),
          companion.value().id(),
          requireNonNull(retentions),
          visibility,
          true);
      return !versions.isEmpty();
    }
  }

  FamilyCells(CellWalk walk, String name, List<KeyRange> qualifiers) {
    this.walk = walk;
    this.name = name;
    this.filter = walk.filter;
    this.kept = new ShownVersions(filter);
    if (!walk.schema.options().raw()) {
      Definition definition = walk.table.definition();
      Retentions own =
          new Retentions(definition, options -> options.retention(name), walk.reading.now());
      for (Column column : walk.schema.columns()) {
        if (!column.hidden() && column.family().equals(name)) {
          declare(column, own, qualifiers);
        }
      }
      if (walk.schema.families().get(0).equals(name)) {
        declare(
            MARKER,
            new Retentions(definition, TableOptions::widestRetention, walk.reading.now()),
            qualifiers);
      }
      Comparator<Declared> order = Comparator.comparing(Declared::qualifier);
      declared.sort(walk.reverse ? order.reversed() : order);
    }
    Companion companion = Companion.of(walk.table, name);
    this.dynamic = companion == null ? null : new Dynamic(companion, qualifiers);
  }

  private void declare(Column column, Retentions retentions, List<KeyRange> qualifiers) {
    Key qualifier = ByteKeys.of(column.name().getBytes(UTF_8));
    byte[] key = qualifier.bytes();
    if (KeyPrefixes.holds(qualifiers, key, 0, key.length) && walk.matches(key, 0)) {
      declared.add(new Declared(column, qualifier, retentions));
    }
  }

  Stream<Column> declaredColumns() {
    return declared.stream().map(Declared::column);
  }

  /**
   * Passes over the walk's row, and returns the cursor at the next dynamic cell, if any is left.
   */
  @Nullable
  CompanionCursor leaveRow() {
    for (int steps = 1; dynamic != null && dynamic.settle(); steps++) {
      if (walk.orderTo(dynamic.cursor) < 0) {
        return dynamic.cursor;
      } else if (steps == STEPS_PER_SEEK) {
        dynamic.seekPastRow();
      }
      dynamic.used = true;
    }
    return null;
  }

  void startRow() {
    nextDeclared = 0;
  }

  /** Moves to the next cell of the walk's row that has a version to show. */
  boolean next() {
    while (true) {
      boolean hasDynamic = reachRow();
      if (nextDeclared == declared.size() && !hasDynamic) {
        return false;
      }
      int order = !hasDynamic ? -1 : nextDeclared == declared.size() ? 1 : compareQualifiers();
      if (order > 0) {
        current = null;
        if (requireNonNull(dynamic).use()) {
          return true;
        }
        continue;
      }
      Declared column = declared.get(nextDeclared++);
      current = column;
      versions =
          kept.of(walk.versions(), column.column.id(), column.retentions, walk.visibility, false);
      if (!versions.isEmpty()) {
        // Before the column was declared, the past has its cells in both places.
        if (order == 0) {
          requireNonNull(dynamic).used = true;
        }
        return true;
      }
    }
  }

  /** Passes over the cells of rows that do not exist. */
  private boolean reachRow() {
    while (dynamic != null && dynamic.settle()) {
      int order = walk.orderTo(dynamic.cursor);
      if (order <= 0) {
        return order == 0;
      }
      dynamic.used = true;
    }
    return false;
  }

  private int compareQualifiers() {
    CompanionCursor cursor = requireNonNull(dynamic).cursor;
    Key next = declared.get(nextDeclared).qualifier;
    int order = next.compareTo(cursor.data(), cursor.rowEnd(), cursor.cells.keyEnd());
    return walk.reverse ? -Integer.signum(order) : order;
  }

  boolean isDynamic() {
    return current == null;
  }

  int versionCount() {
    return versions == null ? 1 : versions.size();
  }

  long timestamp(int version) {
    return versions == null
        ? requireNonNull(dynamic).cursor.cells.lastWrite()
        : versions.get(version).timestamp();
  }

  void appendQualifier(BytesVectorBuilder out) {
    if (current != null) {
      ByteKeys.decode(current.qualifier.bytes(), 0, out.nextValue());
    } else {
      CompanionCursor cursor = requireNonNull(dynamic).cursor;
      ByteKeys.decode(cursor.data(), cursor.rowEnd(), out.nextValue());
    }
    out.endValue();
  }

  /** Appends a value and its type, as {@link StoredCells} has them. */
  void appendValue(int version, BytesVectorBuilder values, LongVectorBuilder types) {
    if (versions == null) {
      CompanionCursor cursor = requireNonNull(dynamic).cursor;
      values.append(CompanionCursor.values(cursor.cells), cursor.cells.position());
      types.append(cursor.type());
    } else if (current == null) {
      requireNonNull(dynamic).companion.append(versions.get(version), values, types);
    } else {
      Column column = current.column;
      if (column.type().storedAsLong()) {
        // The builder of the types lends its next place to the long.
        versions.get(version).appendValue(column, types);
        StoredCells.store(types.vector(), types.size() - 1, values);
        types.truncate(types.size() - 1);
      } else {
        versions.get(version).appendValue(column, values);
      }
      types.append(StoredCells.numberOf(column.type()));
    }
  }
}
