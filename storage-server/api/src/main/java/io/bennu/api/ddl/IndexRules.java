package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Creates, alters and drops indexes. */
final class IndexRules {
  /** Every write to a table, and every plan for it, takes time for each of them. */
  private static final int MAX_INDEXES = 1_000;

  private IndexRules() {}

  static void create(Draft draft, IndexDdl.Create ddl) {
    Target target = Target.named(draft, ddl.table()).requireOwn(draft);
    if (!draft.tenant().isEmpty() && !target.table().options().multiTenant()) {
      throw SqlError.NOT_PERMITTED.with(
          "A tenant cannot index %s, as every tenant shares the rows of %s. Create the index on the table, without a TenantId."
              .formatted(target.name(), target.table().name()));
    }
    create(draft, target, ddl);
  }

  static void create(Draft draft, Target target, IndexDdl.Create ddl) {
    TableName name = new TableName(target.name().schema(), ddl.name());
    if (claimName(draft, target.name(), name, ddl.ifNotExists())) {
      if (draft.follow(Reference.indexes(target.id())).count() >= MAX_INDEXES) {
        throw SqlError.LIMIT_EXCEEDED.with("%s would have more than %d indexes. Drop one first."
            .formatted(target.name(), MAX_INDEXES));
      }
      Index index = IndexLayout.of(draft, target, name, ddl);
      draft.put(index);
      replan(draft, index);
    }
  }

  /** The table may be getting its own name in the same statement. */
  static boolean claimName(Draft draft, TableName table, TableName name, boolean quiet) {
    if (name.equals(table) && !quiet) {
      throw SqlError.TABLE_EXISTS.with("An index of " + table + " cannot have the same name.");
    }
    return Names.claimRelation(draft, name, quiet);
  }

  static Optional<Index> find(Draft draft, Target target, String name) {
    return draft
        .object(CatalogObject.Kind.INDEX, new TableName(target.name().schema(), name))
        .map(Index.class::cast)
        .filter(index -> isOn(index, target));
  }

  private static boolean isOn(Index index, Target target) {
    return (index.viewId() == Index.NO_VIEW ? index.tableId() : index.viewId()) == target.id();
  }

  /** The target's indexes of these names; without names, all that can include columns. */
  static List<Index> named(Draft draft, Target target, List<String> names) {
    return names.isEmpty()
        ? Stream.concat(
                draft.follow(Reference.indexes(target.id())), draft.storedObjects().stream())
            .filter(Index.class::isInstance)
            .map(Index.class::cast)
            .distinct()
            .filter(index -> isOn(index, target) && index.type() != Index.Type.UNCOVERED)
            .toList()
        : names.stream()
            .distinct()
            .map(name -> find(draft, target, name).orElseThrow(() -> unknown(target.name(), name)))
            .toList();
  }

  private static BennuException unknown(TableName table, String name) {
    return SqlError.UNKNOWN_INDEX.with(table + " has no index " + name + ". Check its name.");
  }

  /** Has an index include new columns. Its entries are right as they are, but for a default. */
  static void include(Draft draft, Index index, TableSchema table, List<Column> columns) {
    Index wider = IndexLayout.including(index, table, columns);
    if (columns.stream().allMatch(column -> column.defaultValue() == null)) {
      alterStorage(draft, wider, storage -> {});
    } else {
      renew(draft, wider, index.state());
    }
  }

  private static Optional<Index> own(Draft draft, TableName table, String name, boolean ifExists) {
    if (ifExists
        && draft.before().table(table).isEmpty()
        && draft.object(CatalogObject.Kind.VIEW, table).isEmpty()) {
      return Optional.empty();
    }
    Optional<Index> index = find(draft, Target.named(draft, table).requireOwn(draft), name);
    if (index.isEmpty() && !ifExists) {
      throw unknown(table, name);
    }
    return index;
  }

  static void drop(Draft draft, IndexDdl.Drop ddl) {
    own(draft, ddl.table(), ddl.name(), ddl.ifExists()).ifPresent(index -> remove(draft, index));
  }

  static void remove(Draft draft, Index index) {
    draft.remove(index);
    replan(draft, index);
  }

  static void alter(Draft draft, IndexDdl.Alter ddl) {
    own(draft, ddl.table(), ddl.name(), ddl.ifExists())
        .ifPresent(index -> alter(draft, index, ddl.action()));
  }

  private static void alter(Draft draft, Index index, IndexDdl.Action action) {
    boolean disabled = index.state() == Index.State.DISABLED;
    Index.State state = switch (action) {
      case USABLE, REBUILD -> Index.State.ACTIVE;
      case UNUSABLE -> disabled ? Index.State.DISABLED : Index.State.UNUSABLE;
      case DISABLE -> Index.State.DISABLED;
    };
    if (state == Index.State.DISABLED && index.unique()) {
      throw SqlError.UNSUPPORTED.with(
          "The unique index %s cannot be disabled, as it enforces a constraint. Drop it, or make it UNUSABLE."
              .formatted(index.name()));
    }
    if (action == IndexDdl.Action.REBUILD || (disabled && state == Index.State.ACTIVE)) {
      renew(draft, index, state);
      replan(draft, index);
    } else if (state != index.state()) {
      alterStorage(draft, index.with(index.storage(), state), storage -> {});
      replan(draft, index);
    }
  }

  /** Puts an index with new, empty storage in this one's place. */
  static void renew(Draft draft, Index index, Index.State state) {
    if (draft.object(index.id()) != null && draft.before().objects().get(index.id()) == null) {
      // This statement has given it new storage already.
      draft.put(index.with(index.storage(), state));
      return;
    }
    draft.remove(index);
    draft.put(index.with(
        new SchemaBuilder(index.storage()).id(draft.newId()).version(1).build(), state));
  }

  static void alterStorage(Draft draft, Index index, Consumer<SchemaBuilder> change) {
    SchemaBuilder storage =
        new SchemaBuilder(index.storage()).version(draft.nextVersion(index.id()));
    change.accept(storage);
    draft.put(index.with(storage.build(), index.state()));
  }

  /** An index outlives a column that it only includes. */
  static void dropColumn(Draft draft, Index index, int columnId) {
    int keyParts = index.storage().key().size();
    if (Stream.concat(
            index.expressions().stream().limit(keyParts), Stream.ofNullable(index.filter()))
        .anyMatch(expression -> expression.columnIds().contains(columnId))) {
      draft.remove(index);
      return;
    }
    List<RowExpression> expressions = new ArrayList<>(index.expressions());
    int place = keyParts;
    while (!expressions.get(place).columnIds().contains(columnId)) {
      place++;
    }
    expressions.remove(place);
    int storedId = index.storage().columns().get(place).id();
    alterStorage(
        draft,
        index.withExpressions(List.copyOf(expressions), index.filter()),
        storage -> storage.remove(storedId));
  }

  /** Makes the plans that could choose the index stale. A tenant leaves the others' plans alone. */
  private static void replan(Draft draft, Index index) {
    if (index.tenant().isEmpty()) {
      draft.alter(draft.table(index.tableId()));
    } else if (draft.object(index.viewId()) instanceof TableView view) {
      draft.put(view.withVersion(draft.nextVersion(view.id())));
    }
  }
}
