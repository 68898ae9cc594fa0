package io.bennu.api.plan;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A relational operator. Filter, Project and Limit keep the order of their input. */
public sealed interface Plan
    permits Plan.Scan, Plan.Rows, Plan.Unary, Plan.Join, Plan.Concat, Recursive, WorkTable {
  List<DataType> types();

  List<Plan> inputs();

  /** The node's own expressions, without those of its inputs. */
  List<Expr> expressions();

  <R> R accept(Visitor<R> visitor);

  /** One method for each operator. */
  interface Visitor<R> {
    R scan(Scan scan);

    R rows(Rows rows);

    R filter(Filter filter);

    R project(Project project);

    R aggregate(Aggregate aggregate);

    R sort(Sort sort);

    R limit(Limit limit);

    R join(Join join);

    R concat(Concat concat);

    R window(Window window);

    R expand(Expand expand);

    R unnest(Unnest unnest);

    R recursive(Recursive recursive);

    R workTable(WorkTable workTable);
  }

  /** This node over other inputs, as many as it has. */
  default Plan withInputs(List<Plan> inputs) {
    return inputs.isEmpty() ? this : accept(new Copier(inputs, UnaryOperator.identity()));
  }

  /** The same plan, in which no Scan object stands in two places. */
  default Plan withDistinctScans() {
    return this instanceof Scan scan
        ? scan.withColumns(scan.columns())
        : withInputs(Lists.map(inputs(), Plan::withDistinctScans));
  }

  /** This node with each of its own {@link #expressions} mapped. Its inputs stay as they are. */
  default Plan mapExpressions(UnaryOperator<Expr> mapper) {
    return accept(new Copier(inputs(), mapper));
  }

  /** Whether a store can run the whole tree. */
  default boolean portable() {
    return Lists.all(expressions(), Expr::portable) && Lists.all(inputs(), Plan::portable);
  }

  /** The order in which a scan returns its rows. */
  enum Direction {
    FORWARD,
    REVERSE,
    /** Any order will do, which spares the store from merging. */
    ANY
  }

  /**
   * Reads a table, and only the families of its columns.
   *
   * @param columns the table's, and any {@link PseudoColumns} that the extent has
   * @param keyFilter if given, the scan returns exactly the rows where it is true, and turns it
   *     into gets, ranges or a skip scan when its parameters are known. Its fields are the key's
   *     parts, in key order. It is made of AND and OR over these, with a field first and portable
   *     scalars after it: the six comparisons, IN, IS_NULL, IS_NOT_NULL and LIKE. A portable scalar
   *     may stand in place of one of those.
   * @param via the views that the table was reached through; the store refuses a stale one
   * @param noCache whether the statement asks the store not to cache what it reads
   */
  record Scan(
      TableSchema table,
      List<Column> columns,
      @Nullable Expr keyFilter,
      Direction direction,
      List<ObjectVersion> via,
      Extent extent,
      boolean noCache)
      implements Plan {
    public Scan(
        TableSchema table,
        List<Column> columns,
        @Nullable Expr keyFilter,
        Direction direction,
        List<ObjectVersion> via,
        Extent extent) {
      this(table, columns, keyFilter, direction, via, extent, false);
    }

    /** A scan of the present. */
    public Scan(
        TableSchema table,
        List<Column> columns,
        @Nullable Expr keyFilter,
        Direction direction,
        List<ObjectVersion> via) {
      this(table, columns, keyFilter, direction, via, new Extent.Present());
    }

    /** A scan of a table that was named directly. */
    public Scan(
        TableSchema table, List<Column> columns, @Nullable Expr keyFilter, Direction direction) {
      this(table, columns, keyFilter, direction, List.of());
    }

    public Scan withColumns(List<Column> columns) {
      return new Scan(table, columns, keyFilter, direction, via, extent, noCache);
    }

    public Scan withKeyFilter(@Nullable Expr keyFilter) {
      return new Scan(table, columns, keyFilter, direction, via, extent, noCache);
    }

    public Scan withDirection(Direction direction) {
      return new Scan(table, columns, keyFilter, direction, via, extent, noCache);
    }

    public Scan withVia(List<ObjectVersion> via) {
      return new Scan(table, columns, keyFilter, direction, via, extent, noCache);
    }

    public Scan withNoCache() {
      return new Scan(table, columns, keyFilter, direction, via, extent, true);
    }

    public Scan withExtent(Extent extent) {
      return new Scan(table, columns, keyFilter, direction, via, extent, noCache);
    }

    @Override
    public List<DataType> types() {
      return Lists.map(columns, Column::type);
    }

    @Override
    public List<Plan> inputs() {
      return List.of();
    }

    @Override
    public List<Expr> expressions() {
      return keyFilter == null
          ? extent.expressions()
          : Lists.concat(List.of(keyFilter), extent.expressions());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.scan(this);
    }
  }

  /** VALUES: rows of scalar expressions, each cast to its column's type. */
  record Rows(List<DataType> types, List<List<Expr>> rows) implements Plan {
    @Override
    public List<Plan> inputs() {
      return List.of();
    }

    @Override
    public List<Expr> expressions() {
      return rows.stream().flatMap(List::stream).toList();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.rows(this);
    }
  }

  /** An operator with one input, whose columns it keeps unless it says otherwise. */
  sealed interface Unary extends Plan
      permits Filter, Project, Aggregate, Sort, Limit, Window, Expand, Unnest {
    Plan input();

    @Override
    default List<DataType> types() {
      return input().types();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }
  }

  /** The rows where the condition is true. */
  record Filter(Plan input, Expr condition) implements Unary {
    @Override
    public List<Expr> expressions() {
      return List.of(condition);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.filter(this);
    }
  }

  /** One column for each expression. */
  record Project(Plan input, List<Expr> expressions) implements Unary {
    @Override
    public List<DataType> types() {
      return Lists.map(expressions, Expr::type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.project(this);
    }
  }

  /** The group keys and then the aggregates, in any order. With no keys there is always one row. */
  record Aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls) implements Unary {
    @Override
    public List<DataType> types() {
      return Lists.concat(Lists.map(keys, Expr::type), Lists.map(calls, AggregateCall::type));
    }

    @Override
    public List<Expr> expressions() {
      List<Expr> all = new ArrayList<>(keys);
      calls.forEach(call -> all.addAll(call.expressions()));
      return List.copyOf(all);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.aggregate(this);
    }
  }

  /** A column to sort by. */
  record SortKey(int field, boolean descending, boolean nullsFirst) {}

  /** Sorts its input. Directly under a {@link Limit} with a fetch, it runs as a top-n. */
  record Sort(Plan input, List<SortKey> keys) implements Unary {
    @Override
    public List<Expr> expressions() {
      return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sort(this);
    }
  }

  /**
   * Skips and limits by BIGINT scalars. One that is absent or NULL does nothing; negative fails.
   */
  record Limit(Plan input, @Nullable Expr offset, @Nullable Expr fetch) implements Unary {
    @Override
    public List<Expr> expressions() {
      return Lists.concat(
          offset == null ? List.of() : List.of(offset), fetch == null ? List.of() : List.of(fetch));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.limit(this);
    }
  }

  /** SEMI and ANTI return the left columns only. */
  enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI
  }

  /**
   * One equality of a join, between an expression over each input. Both have the same stored form
   * for equal values.
   */
  record JoinKey(Expr left, Expr right, boolean nullsMatch) {}

  /**
   * Returns the left columns and then the right. With no keys, every pair is tried.
   *
   * @param residual a further condition on a pair, over the left columns and then the right
   */
  record Join(
      JoinType type,
      Plan left,
      Plan right,
      List<JoinKey> keys,
      @Nullable Expr residual,
      JoinStrategy strategy)
      implements Plan {
    /** A hash join. */
    public Join(JoinType type, Plan left, Plan right, List<JoinKey> keys, @Nullable Expr residual) {
      this(type, left, right, keys, residual, JoinStrategy.HASH);
    }

    public Join withStrategy(JoinStrategy strategy) {
      return new Join(type, left, right, keys, residual, strategy);
    }

    @Override
    public List<DataType> types() {
      List<DataType> all = new ArrayList<>();
      addTypes(all);
      return Collections.unmodifiableList(all);
    }

    /** Into one list, as a long run of joins would else copy its left side at every step. */
    private void addTypes(List<DataType> all) {
      if (left instanceof Join inner) {
        inner.addTypes(all);
      } else {
        all.addAll(left.types());
      }
      if (type != JoinType.SEMI && type != JoinType.ANTI) {
        all.addAll(right.types());
      }
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }

    @Override
    public List<Expr> expressions() {
      List<Expr> all = new ArrayList<>();
      keys.forEach(key -> Collections.addAll(all, key.left(), key.right()));
      return Lists.concat(all, residual == null ? List.of() : List.of(residual));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.join(this);
    }
  }

  /** UNION ALL of inputs with the same types. */
  record Concat(List<Plan> inputs) implements Plan {
    @Override
    public List<DataType> types() {
      return inputs.get(0).types();
    }

    @Override
    public List<Expr> expressions() {
      return List.of();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.concat(this);
    }
  }
}
