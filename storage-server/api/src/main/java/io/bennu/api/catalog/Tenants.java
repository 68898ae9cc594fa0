package io.bennu.api.catalog;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;

/** Ties tenant ids to the values of a multi-tenant table's first key part, one to one. */
public final class Tenants {
  private Tenants() {}

  /** The tenant that owns the rows whose key starts with this canonical value. */
  public static String idOf(Object firstKeyValue) {
    return Values.toText(firstKeyValue);
  }

  /**
   * What the keys of a tenant's rows start with. An id that the column would not store exactly is
   * refused, as it would share rows with another.
   */
  public static Object valueOf(TableSchema table, String tenant) {
    DataType type = table.key().get(0).column().type();
    Object value;
    try {
      value = Values.assign(type, tenant);
    } catch (BennuException e) {
      value = null;
    }
    if (value == null || !idOf(value).equals(tenant)) {
      throw SqlError.BAD_ARGUMENT.with(
          "The TenantId '%s' is not a value of %s, the type of the tenant column of %s."
              .formatted(tenant, type, table.name()));
    }
    return value;
  }

  /** Whether a session of this tenant, or of none, may know of the object. */
  public static boolean sees(String tenant, CatalogObject object) {
    return object.tenant().isEmpty() || object.tenant().equals(tenant);
  }
}
