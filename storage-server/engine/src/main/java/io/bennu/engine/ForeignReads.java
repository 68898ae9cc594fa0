package io.bennu.engine;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.commit.Readers;
import java.util.function.BooleanSupplier;

/** Lets a query at the tables that lie beside the database. */
final class ForeignReads {
  private ForeignReads() {}

  static ForeignSource source(Catalog catalog, TableSchema view) {
    ForeignSource source = catalog.foreign();
    if (source == null) {
      throw SqlError.UNSUPPORTED.with(
          "View " + view.name() + " maps an HBase table, which only a cluster can read.");
    }
    return source;
  }

  static ForeignSource.Reads open(
      Catalog catalog, TableSchema view, Readers.Pin pin, BooleanSupplier cancelled) {
    if (pin.isSerializable()) {
      throw SqlError.UNSUPPORTED.with(
          "A SERIALIZABLE transaction cannot read view %s, as changes to its HBase table cannot be seen at the commit. Use a lower isolation level."
              .formatted(view.name()));
    }
    return source(catalog, view).open(cancelled);
  }
}
