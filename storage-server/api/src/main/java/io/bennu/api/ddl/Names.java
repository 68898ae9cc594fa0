package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.Locale;
import java.util.Optional;

/** Who may have which name, and what a name that is missing or taken is reported as. */
final class Names {
  private Names() {}

  /**
   * Whether a new table, view or index may have the name. No tenant shares a name with a global one
   * of these, so that a view's parent is never in doubt.
   *
   * @param quiet whether a taken name gives false rather than an error
   */
  static boolean claimRelation(Draft draft, TableName name, boolean quiet) {
    requireSpelt(name);
    if (draft.before().table(name).isPresent()) {
      return refuse(quiet, SqlError.TABLE_EXISTS, "Table " + name);
    }
    Optional<CatalogObject> holder = draft
        .object(CatalogObject.Kind.VIEW, name)
        .or(() -> draft.object(CatalogObject.Kind.INDEX, name));
    if (holder.isPresent()) {
      return refuse(quiet, holder.get());
    }
    if (draft.tenant().isEmpty()) {
      draft.follow(Reference.named(name)).findFirst().ifPresent(other -> {
        throw SqlError.TABLE_EXISTS.with("%s exists, so nothing global can have that name."
            .formatted(capitalized(describe(other))));
      });
    }
    return true;
  }

  /** As {@link #claimRelation}, for another kind. A tenant's object may hide a global one. */
  static boolean claim(Draft draft, CatalogObject.Kind kind, TableName name, boolean quiet) {
    requireSpelt(name);
    return own(draft, kind, name).map(holder -> refuse(quiet, holder)).orElse(true);
  }

  /** SQL could neither read nor drop what had no name. */
  private static void requireSpelt(TableName name) {
    if (name.name().isEmpty()) {
      throw SqlError.INVALID_SQL.with("A name cannot be empty. Give it at least one character.");
    }
  }

  static Optional<CatalogObject> own(Draft draft, CatalogObject.Kind kind, TableName name) {
    return draft.object(kind, name).filter(object -> object.tenant().equals(draft.tenant()));
  }

  private static boolean refuse(boolean quiet, CatalogObject holder) {
    SqlError error = switch (holder.kind()) {
      case SCHEMA -> SqlError.SCHEMA_EXISTS;
      case SEQUENCE -> SqlError.SEQUENCE_EXISTS;
      case VIEW -> SqlError.TABLE_EXISTS;
      case FUNCTION -> SqlError.FUNCTION_EXISTS;
      case INDEX -> SqlError.INDEX_EXISTS;
    };
    return refuse(
        quiet,
        error,
        (holder instanceof ChangeCapture ? "CDC" : capitalized(word(holder.kind()))) + " "
            + holder.name());
  }

  private static boolean refuse(boolean quiet, SqlError error, String what) {
    if (!quiet) {
      throw error.with(what + " already exists. Drop it first, or use IF NOT EXISTS.");
    }
    return false;
  }

  static BennuException unknown(CatalogObject.Kind kind, TableName name) {
    SqlError error = switch (kind) {
      case SCHEMA -> SqlError.UNKNOWN_SCHEMA;
      case SEQUENCE -> SqlError.UNKNOWN_SEQUENCE;
      case VIEW -> SqlError.UNKNOWN_TABLE;
      case FUNCTION -> SqlError.UNKNOWN_FUNCTION;
      case INDEX -> SqlError.UNKNOWN_INDEX;
    };
    return error.with(capitalized(word(kind)) + " " + name + " does not exist. Check its name.");
  }

  /** Refuses a tenant's change to something global. */
  static void requireOwner(Draft draft, String owner, String what) {
    if (!owner.equals(draft.tenant())) {
      throw SqlError.NOT_PERMITTED.with(
          "A tenant cannot change %s, which is global. Connect without a TenantId."
              .formatted(what));
    }
  }

  /** Such as "view S.V of tenant acme". */
  static String describe(CatalogObject object) {
    return (object instanceof ChangeCapture ? "CDC" : word(object.kind())) + " " + object.name()
        + (object.tenant().isEmpty() ? "" : " of tenant " + object.tenant());
  }

  private static String word(CatalogObject.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static String capitalized(String text) {
    return Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }
}
