package io.bennu.engine.constraint;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyClock;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.constraint.CurrentRows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows as every commit so far has left them, published or not. Needs the commit lock. */
final class NewestRows implements CurrentRows {
  private final Table table;
  private final Stamp stamp;
  private final Visibility now;
  private final @Nullable Rows[] found;

  /** By position, the neighbours in one block that it is read with, and its index among them. */
  private final @Nullable ResolvedRows[] stretches;

  private final int[] indexes;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private @Nullable ResolvedRows lastStretch;
  private int lastColumnId;
  private @Nullable Vector lastValues;

  /** Whether the commit is dated in the past of a table whose rows can lapse. */
  private final boolean mayRevive;

  /** Looks up {@code count} stored keys for the commit with this stamp. */
  NewestRows(Table table, BytesVector keys, int from, int count, Stamp stamp) {
    this.table = table;
    this.stamp = stamp;
    this.now =
        Visibility.newest(table.definition().lifetimes(), CommitClock.millisOf(stamp.commit()));
    this.mayRevive = now.lifetimes().rowsLapse() && stamp.timestamp() < now.now();
    this.found = new Rows[count];
    this.stretches = new ResolvedRows[count];
    this.indexes = new int[count];
    for (int position = 0; position < count; position++) {
      found[position] =
          table.tablets().probe(keys, from + position, KeySearch.hash(keys, from + position));
    }
    for (int position = 0; position < count; ) {
      Rows first = found[position];
      position = first == null ? position + 1 : resolveFrom(position, first);
    }
  }

  /** Resolves the rows that go on ascending in the same block, and returns the next position. */
  private int resolveFrom(int start, Rows first) {
    int end = start + 1;
    for (Rows last = first; end < found.length; end++) {
      Rows next = found[end];
      if (next == null || !next.block().equals(first.block()) || next.from() <= last.from()) {
        break;
      }
      last = next;
    }
    Rows rows = first;
    if (end - start > 1) {
      int[] numbers = new int[end - start];
      Arrays.setAll(numbers, index -> requireNonNull(found[start + index]).from());
      boolean gapless = numbers[numbers.length - 1] - numbers[0] == numbers.length - 1;
      rows = gapless ? first.slice(0, numbers.length) : first.with(numbers, numbers.length);
    }
    Arrays.fill(stretches, start, end, new ResolvedRows(rows, now));
    for (int position = start; position < end; position++) {
      indexes[position] = position - start;
    }
    return end;
  }

  @Override
  public boolean exists(int position) {
    ResolvedRows stretch = stretches[position];
    if (stretch == null) {
      return false;
    }
    boolean[] absent = stretch.absent();
    return absent == null || !absent[indexes[position]];
  }

  @Override
  public void appendValue(int position, Column column, VectorBuilder out) {
    ResolvedRows stretch = requireNonNull(stretches[position]);
    if (lastValues == null || !stretch.equals(lastStretch) || column.id() != lastColumnId) {
      lastValues = stretch.read(column, buffer);
      lastStretch = stretch;
      lastColumnId = column.id();
    }
    out.append(lastValues, indexes[position]);
  }

  @Override
  public boolean outlastsCommit(int position) {
    Rows row = mayOutlast(position);
    return row != null && new VersionFinder(row, now).isDecidedAfter(row.from(), stamp.timestamp());
  }

  @Override
  public boolean outlastsCommit(int position, Column column) {
    Rows row = mayOutlast(position);
    if (row == null) {
      return false;
    } else if (new VersionFinder(row, now)
        .isDecidedAfter(row.from(), column.id(), stamp.timestamp())) {
      return true;
    } else if (!mayRevive) {
      return false;
    }
    RowVersions versions = new RowVersions(id -> null).load(row, row.from(), now);
    long end = versions.endOfLife(versions.suppose(stamp));
    return end <= versions.get(versions.size() - 1).timestamp();
  }

  private @Nullable Rows mayOutlast(int position) {
    return stamp.backdated() ? found[position] : null;
  }

  @Override
  public boolean mayRevive() {
    return mayRevive;
  }

  @Override
  public void appendRevived(int position, Column column, VectorBuilder out) {
    Rows row = found[position];
    RowVersions versions = new RowVersions(id -> id == column.id() ? column : null);
    if (row != null) {
      versions.load(row, row.from(), now).suppose(stamp);
    }
    // Constraints hold for a row that is written already expired, since its past can be read.
    int deciding = versions.deciding(
        column.id(),
        new Visibility(now.commit(), now.before(), stamp.timestamp(), now.lifetimes()));
    if (deciding == RowVersions.NONE) {
      out.appendValue(column.type(), column.defaultValue());
    } else {
      versions.get(deciding).appendValue(column, out);
    }
  }

  @Override
  public long lastWrite(int position, Batch keys) {
    KeyClock clock = table.rowKeys().clock();
    if (clock != null) {
      int part = table.rowKeys().timestampPart();
      int columnId = table.definition().current().key().get(part).column().id();
      return clock.timestamp(keys.column(columnId), position);
    }
    Rows row = mayOutlast(position);
    long stored =
        row == null ? VersionFinder.NO_VERSION : new VersionFinder(row, now).lastWrite(row.from());
    return Math.max(stored, stamp.timestamp());
  }

  @Override
  public boolean expiresRows() {
    return now.lifetimes().row().isSet();
  }

  @Override
  public boolean hasExpired(long lastWrite) {
    return now.hasExpired(lastWrite, stamp.commit());
  }
}
