package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import io.bennu.parser.StatementSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The names that one query can see. It takes families and schemas out of column names, which leaves
 * Calcite with at most an alias and a field, and it picks out the columns of enclosing queries.
 */
final class Scope {
  private final SqlText text;
  private final @Nullable Scope outer;
  private final @Nullable OuterColumns border;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<String> selectAliases = new HashSet<>();
  private final Set<String> grouped = new HashSet<>();
  private final Map<String, Supplier<Derived>> withQueries = new HashMap<>();
  private final Map<String, WindowSpec> windows = new HashMap<>();
  private final JoinColumns columns;
  private @Nullable SqlNode where;
  private boolean sorting;

  /** An enclosing query, and what its subquery reads of it. */
  record Border(Scope scope, OuterColumns columns) {}

  /** An item of FROM: a table, or else the labels of a subquery; and the fields of its star. */
  private record Entry(
      String alias, @Nullable Source source, Set<String> labels, List<String> all) {
    /** What is left of the names after this item's alias, or its schema and name. */
    List<String> after(List<String> names) {
      if (source != null
          && names.size() > 2
          && names.subList(0, 2).equals(List.of(source.name().schema(), alias))) {
        return names.subList(2, names.size());
      }
      return names.get(0).equals(alias) ? names.subList(1, names.size()) : List.of();
    }

    /** The fields for a column, or for a family and a column. An empty name is a star. */
    List<String> fields(List<String> names) {
      if (names.size() == 1 && names.get(0).isEmpty()) {
        return all;
      } else if (names.size() == 1 && labels.contains(names.get(0))) {
        return names;
      } else if (source == null || names.isEmpty() || names.size() > 2) {
        return List.of();
      }
      String family = names.size() == 2 ? names.get(0) : "";
      String last = Lists.last(names);
      return last.isEmpty()
          ? source.columns().stream()
              .filter(column -> column.family().equals(family))
              .map(source::fieldName)
              .toList()
          : source.field(family, last).map(List::of).orElse(List.of());
    }
  }

  private Scope(SqlText text, @Nullable Scope outer, @Nullable OuterColumns border) {
    this.text = text;
    this.outer = outer;
    this.border = border;
    this.columns = new JoinColumns(text);
  }

  static Scope outermost(SqlText text) {
    return new Scope(text, null, null);
  }

  Scope inner() {
    return new Scope(text, this, null);
  }

  /** The scope around a subquery in an expression, which notes what it reads of this one. */
  Scope across(OuterColumns columns) {
    return new Scope(text, this, columns);
  }

  void addTable(String alias, Source source) {
    entries.add(new Entry(alias, source, Set.of(), source.fieldNames()));
    columns.add(alias, source.fieldNames());
  }

  void addSubquery(String alias, List<String> labels) {
    List<String> fields = Source.distinctFieldNames(labels);
    entries.add(new Entry(alias, null, Set.copyOf(labels), fields));
    columns.add(alias, fields);
  }

  /** The query's WHERE, as it was written. */
  @Nullable
  SqlNode where() {
    return where;
  }

  void setWhere(@Nullable SqlNode written) {
    where = written;
  }

  JoinColumns columns() {
    return columns;
  }

  void addSelectAlias(String alias) {
    selectAliases.add(alias);
  }

  boolean isSelectAlias(SqlIdentifier name) {
    return name.isSimple() && selectAliases.contains(name.getSimple());
  }

  boolean isOnlySelectAlias(SqlIdentifier name) {
    return isSelectAlias(name) && holders(name) == 0;
  }

  /** Notes a column that a key of GROUP BY reads. */
  void addGrouped(SqlIdentifier column) {
    grouped.add(Lists.last(column.names));
  }

  /** From now on a column gets its table's alias, or Calcite would take it for a select item. */
  void startSorting() {
    sorting = true;
  }

  /** The supplier is called at each use of the name. */
  void addWithQuery(String name, Supplier<Derived> query) {
    withQueries.put(name, query);
  }

  Optional<Derived> withQuery(SqlIdentifier name) {
    Supplier<Derived> query = name.isSimple() ? withQueries.get(name.getSimple()) : null;
    return query != null || outer == null
        ? Optional.ofNullable(query).map(Supplier::get)
        : outer.withQuery(name);
  }

  void addWindow(SqlIdentifier name, WindowSpec window) {
    if (windows.put(name.getSimple(), window) != null) {
      throw SqlError.INVALID_SQL.with("Window " + name + text.at(name) + " is defined twice.");
    }
  }

  WindowSpec window(SqlIdentifier name) {
    WindowSpec window = windows.get(name.getSimple());
    if (window == null) {
      throw SqlError.INVALID_SQL.with(
          "Window " + name + text.at(name)
              + " does not exist. Define it in this query's WINDOW clause, before any that builds on it.");
    }
    return window;
  }

  /** How many items of FROM have the column, in the innermost query where one does. */
  long holdersInSight(SqlIdentifier name) {
    long holders = entries.stream()
        .filter(entry -> !entry.fields(name.names).isEmpty()
            || !entry.fields(entry.after(name.names)).isEmpty())
        .count();
    return holders > 0 || outer == null ? holders : outer.holdersInSight(name);
  }

  /** Whether the name is that of the TIMESTAMP of a CELLS in this query's FROM. */
  boolean isCellTimestamp(SqlIdentifier name) {
    List<String> column = List.of(Cells.TIMESTAMP.name());
    return Lists.any(
        entries,
        entry -> (name.names.equals(column) || entry.after(name.names).equals(column))
            && entry.source != null
            && entry.source.columns().contains(Cells.TIMESTAMP));
  }

  /** The innermost query that has one of the columns, if that is one around a subquery. */
  Optional<Border> borderTo(List<SqlIdentifier> names) {
    OuterColumns crossed = null;
    for (Scope scope = this; scope != null; scope = scope.outer) {
      crossed = scope.border == null ? crossed : scope.border;
      for (SqlIdentifier name : names) {
        if (!scope.own(name, false).isEmpty()) {
          return crossed == null ? Optional.empty() : Optional.of(new Border(scope, crossed));
        }
      }
    }
    return Optional.empty();
  }

  /**
   * An identifier for a column of this query, or a call for one of an enclosing query. In HAVING, a
   * select alias hides a column only outside of aggregates, and only if no key reads the column.
   */
  SqlNode column(SqlIdentifier name, Clause clause) {
    boolean hidesAlias = clause == Clause.AGGREGATE || grouped.contains(name.names.get(0));
    List<SqlNode> found = own(name, sorting || (hidesAlias && isSelectAlias(name)));
    if (!found.isEmpty()) {
      return found.get(0);
    }
    Border holder = borderTo(List.of(name)).orElse(null);
    if (holder != null) {
      // With its alias, as Calcite looks for it where a LATERAL subquery's own columns show too.
      return holder.columns.read(holder.scope.own(name, true).get(0));
    }
    if (name.isSimple()) {
      return name; // Calcite finds it among the labels of the select list, or else reports it.
    }
    throw unknown(name);
  }

  /** The select items for {@code *}, {@code table.*} or {@code family.*}. */
  List<SqlNode> star(SqlIdentifier star) {
    List<SqlNode> items = star.names.size() == 1
        ? columns.expand(star)
        : Lists.map(
            own(star, false), field -> Trees.alias(field, ((SqlIdentifier) field).names.get(1)));
    if (items.isEmpty()) {
      throw unknown(star);
    }
    StatementSize.addTerms(items.size());
    return items;
  }

  private List<SqlNode> own(SqlIdentifier name, boolean withAlias) {
    if (name.isSimple()) {
      Optional<SqlNode> joined = columns.find(name);
      if (joined.isPresent()) {
        return List.of(joined.get());
      }
      long holders = holders(name);
      if (holders == 1 && withAlias) {
        return qualified(name, false);
      }
      return holders > 0 || isSelectAlias(name) ? List.of(name) : List.of();
    }
    List<SqlNode> byAlias = qualified(name, true);
    return byAlias.isEmpty() ? qualified(name, false) : byAlias;
  }

  private long holders(SqlIdentifier name) {
    long holders = 0;
    for (Entry entry : entries) {
      holders += entry.fields(name.names).isEmpty() ? 0 : 1;
    }
    return holders;
  }

  private List<SqlNode> qualified(SqlIdentifier name, boolean byAlias) {
    List<SqlNode> found = List.of();
    for (Entry entry : entries) {
      List<String> fields = entry.fields(byAlias ? entry.after(name.names) : name.names);
      if (fields.isEmpty()) {
        continue;
      } else if (!found.isEmpty()) {
        throw SqlError.AMBIGUOUS_COLUMN.with(
            "Column " + name + text.at(name) + " is in several tables. Put an alias before it.");
      }
      found = Lists.map(
          fields,
          field -> new SqlIdentifier(List.of(entry.alias, field), name.getParserPosition()));
    }
    return found;
  }

  RuntimeException unknown(SqlIdentifier name) {
    return SqlError.UNKNOWN_COLUMN.with("Column " + name + text.at(name)
        + " does not exist. Check its name, and the table or family before it.");
  }
}
