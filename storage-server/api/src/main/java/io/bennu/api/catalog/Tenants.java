package io.bennu.api.catalog;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.Values;
import java.util.Optional;

/** Ties tenant ids to the values of a multi-tenant table's first key part, one to one. */
public final class Tenants {
  private Tenants() {}

  /** The tenant that owns the rows whose key starts with this canonical value. */
  public static String idOf(Object firstKeyValue) {
    return Values.toText(firstKeyValue);
  }

  /**
   * What the keys of a tenant's rows start with. There is none for an id that the column would not
   * store exactly, as it would share rows with another.
   */
  public static Optional<Object> findValue(TableSchema table, String tenant) {
    try {
      return Optional.of(Values.assign(table.key().get(0).column().type(), tenant))
          .filter(value -> idOf(value).equals(tenant));
    } catch (BennuException e) {
      return Optional.empty();
    }
  }

  /** {@link #findValue}, or a refusal. */
  public static Object valueOf(TableSchema table, String tenant) {
    return findValue(table, tenant)
        .orElseThrow(() -> SqlError.BAD_ARGUMENT.with(
            "The TenantId '%s' is not a value of %s, the type of the tenant column of %s."
                .formatted(tenant, table.key().get(0).column().type(), table.name())));
  }

  public static KeyRange keysOf(TableSchema table, String tenant) {
    ByteWriter bytes = new ByteWriter(32);
    new KeyCodec(table).putValue(0, valueOf(table, tenant), bytes);
    Key prefix = Key.wrap(bytes.toArray());
    return new KeyRange(prefix, prefix.afterPrefix());
  }

  /** Whether a session of this tenant, or of none, may know of an object with this owner. */
  public static boolean sees(String tenant, String owner) {
    return owner.isEmpty() || owner.equals(tenant);
  }
}
