package io.bennu.api.access;

import io.bennu.api.catalog.TableSchema;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a grant is on. A grant by id follows its object through a rename, and ends with it.
 *
 * @param id a table's {@link TableSchema#originId}, a view's or a sequence's id; 0 for a schema
 * @param name that of the schema or the family; otherwise empty
 */
public record Securable(Kind kind, long id, String name) {
  /** The id of every schema. */
  static final long SCHEMAS = 0;

  /** The word after ON. */
  public enum Kind {
    SCHEMA,
    TABLE,
    VIEW,
    FAMILY,
    SEQUENCE;

    /** Those that mean something on it, which ALL PRIVILEGES stands for. */
    public Set<Privilege> privileges() {
      return switch (this) {
        case SCHEMA -> EnumSet.allOf(Privilege.class);
        case TABLE, VIEW ->
          EnumSet.of(Privilege.SELECT, Privilege.UPSERT, Privilege.DELETE, Privilege.ALTER);
        case FAMILY -> EnumSet.of(Privilege.SELECT, Privilege.UPSERT, Privilege.DELETE);
        case SEQUENCE -> EnumSet.of(Privilege.USAGE, Privilege.ALTER);
      };
    }
  }

  /** The name is empty for the objects that have no schema. */
  public static Securable schema(String name) {
    return new Securable(Kind.SCHEMA, SCHEMAS, name);
  }

  public static Securable of(Kind kind, long id) {
    return new Securable(kind, id, "");
  }

  public static Securable family(long originId, String family) {
    return new Securable(Kind.FAMILY, originId, family);
  }
}
