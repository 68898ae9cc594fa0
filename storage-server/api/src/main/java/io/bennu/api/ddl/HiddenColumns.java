package io.bennu.api.ddl;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds room in a table for the columns that its views add. Views that fix the same key parts to
 * different values have no row in common, so they share hidden columns; a tenant fixes the first
 * part of a multi-tenant table. Thousands of tenants therefore leave the table as narrow as one.
 *
 * <p>A hidden column's name says who may get it: the key parts that its views fix, or, if it is
 * never shared, its view's tenant.
 */
public final class HiddenColumns {
  private static final String SHARED = "$BY ";
  private static final String UNSHARED = "$OF ";

  private HiddenColumns() {}

  /** Whether the column holds what another tenant's view added to rows that all tenants see. */
  public static boolean isForeign(Column column, String tenant) {
    return column.hidden()
        && column.name().startsWith(UNSHARED)
        && !column.name().equals(UNSHARED)
        && !column.name().equals(UNSHARED + tenant);
  }

  /**
   * The ids of the key columns whose values decide which view's column this is in a row. There are
   * none unless views share it.
   */
  public static List<Integer> sharedBy(Column column) {
    return column.hidden() && column.name().startsWith(SHARED)
        ? Arrays.stream(column.name().substring(SHARED.length()).split(","))
            .map(Integer::valueOf)
            .toList()
        : List.of();
  }

  private static String columnIds(TableSchema table, Set<Integer> keyParts) {
    return keyParts.stream()
        .map(part -> Integer.toString(table.key().get(part).column().id()))
        .collect(Collectors.joining(","));
  }

  /** Gives each declared column the id of a hidden one that holds nothing in the view's rows. */
  static List<Column> take(Draft draft, TableView view, List<Column> declared) {
    if (declared.isEmpty()) {
      return declared;
    }
    TableSchema table = draft.table(view.tableId());
    Map<Integer, String> fixed = fixedKeyParts(Target.of(draft, view), view.tenant());
    boolean shared =
        !fixed.isEmpty() && (view.tenant().isEmpty() || table.options().multiTenant());
    String pool = shared ? SHARED + columnIds(table, fixed.keySet()) : UNSHARED + view.tenant();
    ColumnClaim claim = draft.claim(view.tableId(), fixed.toString());
    Set<Integer> used = new TreeSet<>();
    List<Column> free = new ArrayList<>();
    Set<Integer> claimed = claim == null ? Set.of() : Set.copyOf(claim.columnIds());
    for (Column column : table.columns()) {
      if (claimed.contains(column.id())) {
        used.add(column.id());
      } else if (shared && column.hidden() && column.name().equals(pool)) {
        free.add(column);
      }
    }
    SchemaBuilder wider = new SchemaBuilder(table);
    List<Column> columns = new ArrayList<>();
    for (Column column : declared) {
      int id = idFor(view, column, free, wider, pool);
      used.add(id);
      columns.add(column.withId(id));
    }
    if (wider.nextColumnId() != table.nextColumnId()) {
      draft.alter(wider.build());
    }
    if (shared) {
      long id = claim == null ? draft.newId() : claim.id();
      draft.put(new ColumnClaim(id, view.tableId(), fixed.toString(), List.copyOf(used)));
    }
    return List.copyOf(columns);
  }

  private static int idFor(
      TableView view, Column column, List<Column> free, SchemaBuilder table, String pool) {
    if (!column.nullable()) {
      throw SqlError.UNSUPPORTED.with(
          "Column %s of view %s cannot be NOT NULL: a row written to the table would lack it."
              .formatted(column.name(), view.name()));
    }
    for (int i = 0; i < free.size(); i++) {
      Column hidden = free.get(i);
      if (hidden.family().equals(column.family())
          && hidden.type().equals(column.type())
          && Objects.deepEquals(hidden.defaultValue(), column.defaultValue())) {
        return free.remove(i).id();
      }
    }
    int id = table.nextColumnId();
    table.put(new Column(
        id, column.family(), pool, column.type(), true, column.defaultValue(), true, null));
    return id;
  }

  /** By their places in the key, each with its value as it lies in a key. */
  private static Map<Integer, String> fixedKeyParts(Target target, String tenant) {
    TableSchema table = target.table();
    Map<Integer, String> parts = new TreeMap<>();
    for (TableView view : target.views()) {
      for (TableView.FixedValue fixed : view.fixed()) {
        int part = table.column(fixed.columnId()).map(table::keyIndex).orElse(-1);
        if (part >= 0) {
          parts.put(part, keyText(table, part, fixed.value()));
        }
      }
    }
    if (!tenant.isEmpty() && table.options().multiTenant()) {
      parts.put(0, keyText(table, 0, Tenants.valueOf(table, tenant)));
    }
    return parts;
  }

  private static String keyText(TableSchema table, int part, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    ByteWriter key = new ByteWriter(32);
    new KeyCodec(table).putValue(part, value, key);
    return HexFormat.of().formatHex(key.toArray());
  }

  /**
   * Drops each hidden column, and so its values, that the statement has taken from its last view.
   */
  static void dropUnused(Draft draft) {
    Set<Reference> held = new HashSet<>();
    draft.storedObjects().forEach(object -> held.addAll(Reference.to(object)));
    for (TableView view : draft.formerViews()) {
      for (Column column : view.columns()) {
        Reference holders = Reference.holders(view.tableId(), column.id());
        if (!draft.isDropped(view.tableId())
            && held.add(holders)
            && draft.follow(holders).noneMatch(other -> Reference.to(other).contains(holders))) {
          draft.alter(
              new SchemaBuilder(draft.table(view.tableId())).remove(column.id()).build());
        }
      }
    }
  }
}
