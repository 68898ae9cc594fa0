package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Mapping;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.type.TypeKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What SQL's DDL does to a raw table: it changes the {@link Mapping}, and never a cell. */
final class MappingRules {
  private final Draft draft;
  private final TableSchema raw;

  /** As {@link Mapping#source}. */
  private final @Nullable String source;

  MappingRules(Draft draft, TableSchema raw, @Nullable String source) {
    this.source = source;
    this.draft = draft;
    this.raw = raw;
  }

  /** Returns false if the statement is left to its usual rules. */
  static boolean apply(Draft draft, Ddl ddl) {
    TableSchema table = draft.before().table(ddl.table()).orElse(null);
    if (table == null || !table.options().raw()) {
      return false;
    }
    return MappedTables.isForeign(table)
        ? ForeignRules.apply(draft, table, ddl)
        : new MappingRules(draft, table, null).apply(ddl);
  }

  /** For a view whose name no raw table has. */
  static void createWithoutRawTable(Draft draft, ObjectDdl.CreateMappedView ddl) {
    if (!Names.claimRelation(draft, ddl.name(), ddl.ifNotExists())) {
      return;
    }
    ForeignSource foreign = draft.before().foreign();
    if (foreign == null) {
      throw SqlError.UNKNOWN_TABLE.with(
          "A view without AS maps the raw table of its name, and there is no raw table %s. Create it through the cell API, check the name's case, or use CREATE TABLE."
              .formatted(ddl.name()));
    }
    ForeignRules.create(draft, ddl, foreign);
  }

  boolean apply(Ddl ddl) {
    boolean mapped = raw.mapping() != null;
    boolean view = MappedTables.isView(raw);
    if (ddl instanceof ObjectDdl.CreateMappedView create) {
      createView(create);
    } else if (ddl instanceof Ddl.CreateTable create && !mapped) {
      createTable(create);
    } else if (ddl instanceof ObjectDdl.Drop drop
        && drop.kind() == CatalogObject.Kind.VIEW
        && view) {
      dropUsers(Reference.users(raw.originId()), "view " + raw.name(), drop.cascade());
      setDefaultFamily(TableOptions.DEFAULT.defaultFamily());
      alter(null);
    } else if (ddl instanceof Ddl.AddColumns add) {
      addColumns(add);
    } else if (ddl instanceof Ddl.DropColumns drop) {
      dropColumns(drop);
    } else if (ddl instanceof Ddl.Truncate && view) {
      throw SqlError.NOT_WRITABLE.with(
          "View " + raw.name() + " is read-only. Drop the view before emptying its raw table.");
    } else if (ddl instanceof IndexDdl.Create) {
      throw unsupported("an index");
    } else if (ddl instanceof AlterTable.RenameColumn) {
      throw unsupported("a column renamed");
    } else if (ddl instanceof AlterTable.SetNotNull || ddl instanceof AlterTable.SetDefault) {
      throw unsupported("a DEFAULT or NOT NULL");
    } else {
      return false;
    }
    return true;
  }

  void createView(ObjectDdl.CreateMappedView ddl) {
    if (ddl.orReplace() && MappedTables.isView(raw)) {
      dropUsers(Reference.users(raw.originId()), "view " + raw.name(), false);
    } else if (raw.mapping() != null
        && !Names.claimRelation(draft, raw.name(), ddl.ifNotExists())) {
      return;
    }
    map(ddl.columns(), ddl.key(), ddl.keyName(), ddl.defaultFamily(), false);
  }

  private void createTable(Ddl.CreateTable ddl) {
    if (!ddl.constraints().isEmpty()) {
      throw unsupported("a constraint");
    } else if (ddl.options().saltBuckets() > 0 || ddl.options().multiTenant()) {
      throw unsupported("SALT_BUCKETS or MULTI_TENANT");
    }
    map(ddl.columns(), ddl.key(), ddl.keyName(), ddl.options().defaultFamily(), true);
    if (ddl.options().raw()) {
      TableRules.setOptions(
          draft, new AlterTable.SetOptions(raw.name(), raw.version(), ddl.options()));
    } else if (!ddl.options().equals(TableOptions.DEFAULT)) {
      throw SchemaRules.staleObject(); // Its options were laid over those of a new table.
    }
  }

  private void map(
      List<Ddl.ColumnDefinition> columns,
      List<Ddl.KeyDefinition> key,
      String keyName,
      String defaultFamily,
      boolean writable) {
    if (key.isEmpty()) {
      throw SqlError.INVALID_SQL.with(
          "Mapping the " + described() + " takes a PRIMARY KEY, for its row key.");
    }
    columns.forEach(this::requirePlain);
    TableOptions options = setDefaultFamily(defaultFamily);
    TableSchema declared = SchemaRules.create(
        new Ddl.CreateTable(raw.name(), false, columns, key, options, List.of()), raw::id);
    List<KeyPart> parts = declared.key().stream()
        .map(part -> new KeyPart(renumbered(part.column()), part.descending()))
        .toList();
    parts.forEach(part -> requireInRowKey(part, part.equals(parts.get(parts.size() - 1))));
    alter(new Mapping(
        raw.key().get(0).column(),
        declared.columns().stream().map(this::renumbered).toList(),
        parts,
        keyName,
        writable,
        source));
  }

  /** No raw cell depends on it, so unlike another table's it can change. */
  private TableOptions setDefaultFamily(String family) {
    TableOptions old = raw.options();
    TableOptions next = new TableOptions(
        old.saltBuckets(),
        family,
        old.forceLog(),
        old.retention(),
        old.multiTenant(),
        old.immutable(),
        old.transactional(),
        old.tuning(),
        old.familyRetention(),
        old.raw());
    draft.alter(new SchemaBuilder(raw).options(next).build());
    return next;
  }

  private Column renumbered(Column column) {
    return column.withId(raw.nextColumnId() + column.id());
  }

  private void requirePlain(Ddl.ColumnDefinition column) {
    if (column.defaultValue() != null || column.defaultSql() != null || column.identity() != null) {
      throw unsupported("a DEFAULT or an identity");
    }
  }

  private void requireInRowKey(KeyPart part, boolean last) {
    TypeKind kind = part.column().type().kind();
    if (kind == TypeKind.ARRAY
        || kind == TypeKind.VARBINARY_ENCODED
        || (kind == TypeKind.VARBINARY && (!last || part.descending()))) {
      throw SqlError.UNSUPPORTED.with(
          "The row key of the %s cannot hold %s %s there. A VARBINARY must be the last part, and ascending; use BINARY(n) elsewhere."
              .formatted(described(), part.column().name(), part.column().type()));
    }
  }

  private void addColumns(Ddl.AddColumns ddl) {
    if (!ddl.constraints().isEmpty()) {
      throw unsupported("a constraint");
    }
    ddl.columns().forEach(this::requirePlain);
    Target target = shown();
    List<Column> added = ColumnRules.newColumns(target, ddl.columns(), ddl.ifNotExists());
    alterColumns(
        Stream.concat(target.table().columns().stream(), added.stream()).toList());
    if (ddl.options() != null) {
      TableRules.setOptions(draft, ddl.options());
    }
  }

  private void dropColumns(Ddl.DropColumns ddl) {
    Target target = shown();
    List<Column> dropped = ddl.columns().stream()
        .filter(name -> !ddl.ifExists() || target.find(name).isPresent())
        .map(target::column)
        .toList();
    for (Column column : dropped) {
      String what = "column " + raw.name() + "." + column.name();
      if (column.isKey()) {
        throw SqlError.INVALID_SQL.with("Cannot drop " + what + ", which is part of the key.");
      }
      dropUsers(Reference.readers(raw.originId(), column.id()), what, ddl.cascade());
    }
    alterColumns(target.table().columns().stream()
        .filter(column -> !dropped.contains(column))
        .toList());
  }

  private Target shown() {
    if (raw.mapping() == null) {
      throw SqlError.INVALID_SQL.with(
          "The raw table %s has no columns to change. Declare them with CREATE VIEW or CREATE TABLE."
              .formatted(raw.name()));
    }
    return Target.of(MappedTables.shown(raw, raw.mapping()));
  }

  private void dropUsers(Reference users, String what, boolean cascade) {
    draft.follow(users).forEach(user -> Drops.dependent(draft, user, what, cascade));
  }

  private void alterColumns(List<Column> columns) {
    alter(requireNonNull(raw.mapping()).withColumns(columns));
  }

  private void alter(@Nullable Mapping mapping) {
    Names.requireOwner(draft, CatalogObject.GLOBAL, "table " + raw.name());
    SchemaBuilder next = new SchemaBuilder(draft.table(raw.originId())).mapping(mapping);
    for (Column column : mapping == null ? List.<Column>of() : mapping.columns()) {
      if (!column.isKey()) {
        requireCell(column, requireNonNull(mapping).writable());
      }
      // Passing through the schema, a column makes its family and uses up its id.
      next.put(column).remove(column.id());
    }
    draft.alter(next.build());
  }

  private void requireCell(Column column, boolean createsFamily) {
    if (!column.nullable()) {
      throw unsupported("NOT NULL outside its key");
    } else if (!createsFamily && !raw.families().contains(column.family())) {
      throw SqlError.UNKNOWN_FAMILY.with(
          "The %s has no family \"%s\" for column %s. Its families are %s. Name one of them, in quotes if it is not upper case, or %s."
              .formatted(
                  described(),
                  column.family(),
                  column.name(),
                  raw.families(),
                  source == null ? "use CREATE TABLE, which creates it" : "add it through HBase"));
    }
  }

  private String described() {
    return source == null ? "raw table " + raw.name() : "HBase table " + source;
  }

  private BennuException unsupported(String what) {
    return SqlError.UNSUPPORTED.with(
        "%s is %s freely, so it cannot have %s. Copy its rows to a table of another name."
            .formatted(
                raw.name(),
                source == null
                    ? "a raw table, whose cells the cell API writes"
                    : "a view of an HBase table, whose cells others write",
                what));
  }
}
