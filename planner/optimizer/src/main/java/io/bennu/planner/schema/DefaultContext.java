package io.bennu.planner.schema;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableName;
import io.bennu.planner.PlanningContext;
import java.util.Optional;

/** Binds a DEFAULT that is kept as SQL, so that it means the same whoever writes the row. */
final class DefaultContext extends ForwardingContext {
  private final boolean ofTable;

  /** With {@code ofTable}, no tenant's sequence or function hides a global one. */
  DefaultContext(PlanningContext outer, boolean ofTable) {
    super(outer);
    this.ofTable = ofTable;
  }

  /** A name that was kept without a schema has none. */
  @Override
  public String defaultSchema() {
    return "";
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    Optional<CatalogObject> object = outer.object(kind, name);
    return ofTable ? object.flatMap(found -> global(found, outer)) : object;
  }
}
