package io.bennu.planner;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The context of a database that holds nothing. Extend it to plan without a store. */
public class EmptyCatalog implements PlanningContext {
  public EmptyCatalog() {}

  @Override
  public String defaultSchema() {
    return "";
  }

  @Override
  public boolean phoenixMode() {
    return false;
  }

  @Override
  public Optional<TableSchema> tableToRead(TableName name) {
    return Optional.empty();
  }

  @Override
  public Optional<TableSchema> tableToWrite(TableName name) {
    return tableToRead(name);
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    return Optional.empty();
  }

  @Override
  public List<Index> indexes(TableSchema table) {
    return List.of();
  }

  @Override
  public TableStatistics statistics(TableSchema table) {
    return new TableStatistics(0, Map.of());
  }

  @Override
  public List<TableSchema> tables(NameSearch search) {
    return List.of();
  }

  @Override
  public List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
    return List.of();
  }

  @Override
  public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    return List.of();
  }

  @Override
  public AdminReply administer(AdminRequest question) {
    throw SqlError.UNSUPPORTED.with("This statement cannot be planned without a database.");
  }

  @Override
  public void needsLiterals() {}
}
