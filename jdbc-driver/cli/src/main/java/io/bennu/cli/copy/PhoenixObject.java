package io.bennu.cli.copy;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.catalog.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table, a view or an index in Phoenix's catalog. */
final class PhoenixObject {
  private static final int MAPPED_VIEW = 1;
  private static final int UPDATABLE_VIEW = 3;

  /** Those that its own rows of the catalog list, in their order. */
  final List<PhoenixColumn> listed = new ArrayList<>();

  /** The parent's columns that a view has dropped. */
  final List<PhoenixColumn> excluded = new ArrayList<>();

  /** The views and indexes that lie directly on it. */
  final List<PhoenixObject> children = new ArrayList<>();

  private final TableName name;
  private final PhoenixRow row;
  private @Nullable PhoenixObject parent;

  PhoenixObject(TableName name, PhoenixRow row) {
    this.name = name;
    this.row = row;
  }

  TableName name() {
    return name;
  }

  String tenant() {
    return row.tenant();
  }

  PhoenixRow row() {
    return row;
  }

  /** Also a view of an HBase table, which becomes a table. */
  boolean isTable() {
    return row.text("TABLE_TYPE").equals("u") || isMapping();
  }

  boolean isMapping() {
    return row.number("VIEW_TYPE") == MAPPED_VIEW;
  }

  boolean isView() {
    return row.text("TABLE_TYPE").equals("v") && !isMapping();
  }

  boolean isIndex() {
    return row.text("TABLE_TYPE").equals("i");
  }

  boolean isReadOnlyView() {
    return isView() && row.number("VIEW_TYPE") != UPDATABLE_VIEW;
  }

  boolean hasParent() {
    return parent != null;
  }

  PhoenixObject parent() {
    return requireNonNull(parent);
  }

  void layOn(PhoenixObject other) {
    parent = other;
    other.children.add(this);
  }

  PhoenixObject table() {
    return parent == null ? this : parent.table();
  }

  /** This and all that lies on it, each after its parent. */
  Stream<PhoenixObject> tree() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(PhoenixObject::tree));
  }

  /** Those that a view adds. Older versions of Phoenix list its parent's for it too. */
  List<PhoenixColumn> ownColumns() {
    Set<String> inherited =
        parent == null ? Set.of() : Set.copyOf(Lists.map(parent.columns(), PhoenixColumn::sql));
    return Lists.filter(listed, column -> !inherited.contains(column.sql()));
  }

  /** Those of a table, or of a view and its parents. */
  List<PhoenixColumn> columns() {
    return parent == null
        ? listed
        : Stream.concat(parent.columns().stream(), ownColumns().stream()).toList();
  }

  /** Its own key parts, in their order. */
  List<PhoenixColumn> key() {
    return listed.stream()
        .filter(PhoenixColumn::isKey)
        .sorted(Comparator.comparingLong(column -> column.row().number("KEY_SEQ")))
        .toList();
  }

  boolean isDatedByKey() {
    return Lists.any(listed, column -> column.row().is("IS_ROW_TIMESTAMP"));
  }

  String kind() {
    return isTable() ? "table" : isView() ? "view" : isIndex() ? "index" : "object";
  }

  String label() {
    return label(name, tenant());
  }

  static String label(TableName name, String tenant) {
    return name + (tenant.isEmpty() ? "" : " of tenant " + tenant);
  }

  @Override
  public String toString() {
    return kind() + " " + label();
  }
}
