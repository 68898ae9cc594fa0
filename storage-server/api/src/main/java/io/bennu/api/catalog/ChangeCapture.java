package io.bennu.api.catalog;

import io.bennu.api.error.SqlError;
import java.util.Arrays;
import java.util.List;

/**
 * Phoenix's CDC object: a read-only view that shows the changes of a table, or of a
 * {@link TableView}, as JSON events. It goes when that does.
 *
 * @param parentId the view's id, or the table's {@link TableSchema#originId}
 * @param parent its name, which the store keeps up to date
 * @param since the position in the change feed at which it was created, which the store fills in
 */
public record ChangeCapture(
    long id,
    int version,
    String tenant,
    TableName name,
    long parentId,
    TableName parent,
    List<Scope> scopes,
    long since)
    implements CatalogObject {
  /** An image of the row that events hold. */
  public enum Scope {
    PRE,
    POST,
    CHANGE;

    /** Each of those that are named, once and in this order. */
    public static List<Scope> named(List<String> names) {
      for (String name : names) {
        if (Arrays.stream(values()).noneMatch(scope -> scope.name().equals(name))) {
          throw SqlError.INVALID_SQL.with(
              name + " is not an image that a CDC event can include. Use PRE, POST or CHANGE.");
        }
      }
      return Arrays.stream(values())
          .filter(scope -> names.contains(scope.name()))
          .toList();
    }
  }

  @Override
  public Kind kind() {
    return Kind.VIEW;
  }

  public ChangeCapture withParent(TableName other) {
    return new ChangeCapture(id, version, tenant, name, parentId, other, scopes, since);
  }

  public ChangeCapture withSince(long position) {
    return new ChangeCapture(id, version, tenant, name, parentId, parent, scopes, position);
  }
}
