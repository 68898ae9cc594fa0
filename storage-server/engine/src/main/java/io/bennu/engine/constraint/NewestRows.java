package io.bennu.engine.constraint;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyClock;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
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
import org.jspecify.annotations.Nullable;

/** Rows as every commit so far has left them, published or not. Needs the commit lock. */
final class NewestRows implements CurrentRows {
  private final Table table;
  private final Stamp stamp;
  private final Visibility now;
  private final @Nullable ResolvedRows[] found;
  private final ColumnBuffer buffer = new ColumnBuffer();

  /** Whether the commit is dated in the past of a table whose rows can lapse. */
  private final boolean mayRevive;

  /** Looks up {@code count} stored keys for the commit with this stamp. */
  NewestRows(Table table, BytesVector keys, int from, int count, Stamp stamp) {
    this.table = table;
    this.stamp = stamp;
    this.now =
        Visibility.newest(table.definition().lifetimes(), CommitClock.millisOf(stamp.commit()));
    this.mayRevive = now.lifetimes().rowsLapse() && stamp.timestamp() < now.now();
    this.found = new ResolvedRows[count];
    for (int position = 0; position < count; position++) {
      int key = from + position;
      Rows row = table.tablets().probe(keys, key, KeySearch.hash(keys, key));
      found[position] = row == null ? null : new ResolvedRows(row, now);
    }
  }

  @Override
  public boolean exists(int position) {
    ResolvedRows row = found[position];
    if (row == null) {
      return false;
    }
    boolean[] absent = row.absent();
    return absent == null || !absent[0];
  }

  @Override
  public void appendValue(int position, Column column, VectorBuilder out) {
    out.append(requireNonNull(found[position]).read(column, buffer), 0);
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
    ResolvedRows row = found[position];
    return row != null && stamp.backdated() ? row.rows() : null;
  }

  @Override
  public boolean mayRevive() {
    return mayRevive;
  }

  @Override
  public void appendRevived(int position, Column column, VectorBuilder out) {
    ResolvedRows row = found[position];
    RowVersions versions = new RowVersions(id -> id == column.id() ? column : null);
    if (row != null) {
      versions.load(row.rows(), row.rows().from(), now).suppose(stamp);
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
