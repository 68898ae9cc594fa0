package io.bennu.parser;

import io.bennu.api.catalog.Ddl;

/** A parsed statement about the catalog. Its names have not been looked up. */
public sealed interface Definition {
  /** One that needs no planning. */
  record Ready(Ddl ddl) implements Definition {}
}
