package io.bennu.planner.schema;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Mapping;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a name stands for in FROM, or as the target of a write. */
public sealed interface Relation {
  TableName name();

  /** In the order of {@code SELECT *}. None is hidden. */
  List<Column> columns();

  /** Empty if there is no key that users can name. */
  List<KeyPart> key();

  /** The family in which a column is looked for first. */
  String defaultFamily();

  /** The rows, with one field for each of the {@link #columns}. */
  Plan plan();

  /** As {@link TableSchema#findColumn}. The family is empty if none was given. */
  default Optional<Column> find(String family, String name) {
    return TableSchema.findColumn(name(), columns(), defaultFamily(), family, name);
  }

  /**
   * A table, or a view that shows some rows of one.
   *
   * @param table where the rows lie
   * @param columns each is dynamic, or has the id of a column of the table and the name that this
   *     relation gives it
   * @param filter the condition for a row to show; its fields are column ids
   * @param fixed by column id, the value that a written row must have, and gets if it gives none
   * @param via the views that the name leads through, from the outermost; empty for a table
   */
  record Stored(
      TableName name,
      TableSchema table,
      List<Column> columns,
      @Nullable Expr filter,
      Map<Integer, Expr.Literal> fixed,
      List<ObjectVersion> via,
      boolean writable)
      implements Relation {
    /** A raw table shows under its mapping, and takes writes only if that does. */
    public static Stored of(TableSchema stored) {
      return of(stored, stored.mapping());
    }

    static Stored of(TableSchema stored, @Nullable Mapping mapping) {
      TableSchema table = MappedTables.shown(stored, mapping);
      boolean writable = mapping == null ? !table.options().raw() : mapping.writable();
      return new Stored(
          table.name(), table, table.visibleColumns(), null, Map.of(), List.of(), writable);
    }

    public Stored withColumns(List<Column> others) {
      return new Stored(name, table, others, filter, fixed, via, writable);
    }

    @Override
    public List<KeyPart> key() {
      List<KeyPart> key = table.key().stream()
          .flatMap(
              part -> shown(part.column()).map(c -> new KeyPart(c, part.descending())).stream())
          .toList();
      return key.size() == table.key().size() ? key : List.of();
    }

    private Optional<Column> shown(Column stored) {
      return columns.stream().filter(column -> column.id() == stored.id()).findFirst();
    }

    @Override
    public String defaultFamily() {
      return table.options().defaultFamily();
    }

    @Override
    public Plan plan() {
      return read(columns);
    }

    /** The key columns that are not among the {@link #columns}. */
    public List<Column> hiddenKey() {
      return table.key().stream()
          .map(KeyPart::column)
          .filter(part -> shown(part).isEmpty())
          .toList();
    }

    /** The rows, with one field for each of these columns of the table. */
    public Plan read(List<Column> wanted) {
      List<Column> scanned = new ArrayList<>(wanted);
      if (filter == null) {
        return scan(scanned);
      }
      Map<Integer, Integer> places = new HashMap<>();
      for (int i = 0; i < wanted.size(); i++) {
        places.put(wanted.get(i).id(), i);
      }
      Exprs.usedFields(filter).stream().filter(id -> !places.containsKey(id)).forEach(id -> {
        places.put(id, scanned.size());
        scanned.add(table.column(id).orElseThrow());
      });
      Plan rows = new Plan.Filter(
          scan(scanned), Exprs.renumber(filter, id -> Objects.requireNonNull(places.get(id))));
      return new Plan.Project(rows, Exprs.fields(rows.types().subList(0, wanted.size())));
    }

    private Plan scan(List<Column> scanned) {
      return new Plan.Scan(table, List.copyOf(scanned), null, Plan.Direction.FORWARD, via);
    }
  }

  /**
   * A view over a query, or a system table. It cannot be written.
   *
   * @param tableCount how many tables the plan reads
   */
  record Computed(
      TableName name, List<Column> columns, String defaultFamily, Plan plan, int tableCount)
      implements Relation {
    /** Not a family that SQL can name. */
    private static final String NO_FAMILY = "\0";

    /** With columns that are in no family. */
    public static Computed of(TableName name, List<Column> columns, Plan plan, int tableCount) {
      return new Computed(name, columns, NO_FAMILY, plan, tableCount);
    }

    /** A column that is in no family. Its id is its place. */
    public static Column column(int place, String name, DataType type) {
      return new Column(place, NO_FAMILY, name, type, true, null);
    }

    @Override
    public List<KeyPart> key() {
      return List.of();
    }
  }
}
