package io.bennu.api.plan;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a {@link Plan.Scan} reads of its table. Every extent but {@link Present} reads committed
 * versions only, and no index serves it. None sees past the bound of the statement's own view.
 */
public sealed interface Extent {
  /** Its scalars, which are part of {@link Plan#expressions}. */
  default List<Expr> expressions() {
    return List.of();
  }

  default Extent mapExpressions(UnaryOperator<Expr> mapper) {
    return this;
  }

  /**
   * Whether it is one state of the table: at most one row for each key, in the scan's direction.
   * Otherwise keys repeat and no order is promised, though the key filter still holds.
   */
  default boolean isState() {
    return false;
  }

  default boolean isPresent() {
    return this instanceof Present;
  }

  /** The rows that the statement's own view shows. */
  record Present() implements Extent {
    @Override
    public boolean isState() {
      return true;
    }
  }

  /**
   * The rows as the versions dated up to a time leave them, whatever the statement's snapshot. The
   * store refuses the scan as stale unless its schema is the one of that time.
   */
  record AsOf(Moment time) implements Extent {
    @Override
    public List<Expr> expressions() {
      return List.of(time.value());
    }

    @Override
    public Extent mapExpressions(UnaryOperator<Expr> mapper) {
      return new AsOf(time.map(mapper));
    }

    @Override
    public boolean isState() {
      return true;
    }
  }

  /**
   * Each version of each row that was valid at some time from {@code from} to {@code to}. It is
   * refused if versions that were valid at {@code from} have been dropped.
   *
   * @param closed whether {@code to} itself belongs to the period
   */
  record Period(Moment from, Moment to, boolean closed) implements Extent {
    @Override
    public List<Expr> expressions() {
      return List.of(from.value(), to.value());
    }

    @Override
    public Extent mapExpressions(UnaryOperator<Expr> mapper) {
      return new Period(from.map(mapper), to.map(mapper), closed);
    }
  }

  /** Each version of each row that the table's retention keeps whole, compacted or not. */
  record AllVersions() implements Extent {}

  /**
   * What each commit did to each row, in the order of the commits, in {@link ChangeColumns}. Its
   * direction is ignored. It is refused if some of those changes are no longer kept.
   *
   * @param start a position to go on after, a time to start at, or NULL for the table's creation
   * @param recent whether to leave out what is older than the table's HISTORY, unless a filter's
   *     lower bound asks for it, which is refused
   */
  record Changes(Moment start, boolean recent) implements Extent {
    /** Refuses a table whose changes are not kept. */
    public static void requireKept(TableSchema table) {
      if (table.options().raw()) {
        throw SqlError.UNSUPPORTED.with(table.name() + " is a raw table, and has no change feed."
            + " TABLE(CELLS(...)) gives its versions by timestamp.");
      }
    }

    /** Whether the rows come in ascending order of a column. */
    public boolean ascendsBy(Column column) {
      return column.id() == ChangeColumns.POSITION.id()
          || column.id() == ChangeColumns.COMMIT.id()
          || (column.id() == ChangeColumns.COMMIT_TIME.id()
              && ZoneId.of(start.zone()).getRules().isFixedOffset());
    }

    @Override
    public List<Expr> expressions() {
      return List.of(start.value());
    }

    @Override
    public Extent mapExpressions(UnaryOperator<Expr> mapper) {
      return new Changes(start.map(mapper), recent);
    }
  }

  /** One row, whose {@link ChangeColumns#POSITION} is that of the statement's snapshot. */
  record ChangePosition() implements Extent {}
}
