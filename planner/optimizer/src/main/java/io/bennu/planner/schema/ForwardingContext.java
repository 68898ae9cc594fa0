package io.bennu.planner.schema;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.plan.Moment;
import io.bennu.planner.PlanningContext;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Passes each question on to another context, unless a subclass answers it. */
public abstract class ForwardingContext implements PlanningContext {
  final PlanningContext outer;

  protected ForwardingContext(PlanningContext outer) {
    this.outer = outer;
  }

  /** The object itself if it is global, and else the one that it hides. */
  static Optional<CatalogObject> global(CatalogObject found, PlanningContext context) {
    return found.tenant().isEmpty()
        ? Optional.of(found)
        : context.objects(found.kind(), NameSearch.exactly(found.name())).stream()
            .filter(other -> other.tenant().isEmpty() && other.name().equals(found.name()))
            .findFirst();
  }

  @Override
  public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
    return outer.object(kind, name);
  }

  @Override
  public String defaultSchema() {
    return outer.defaultSchema();
  }

  @Override
  public boolean phoenixMode() {
    return outer.phoenixMode();
  }

  @Override
  public ZoneId zone() {
    return outer.zone();
  }

  @Override
  public boolean runsJava() {
    return outer.runsJava();
  }

  @Override
  public Optional<TableSchema> tableToRead(TableName name) {
    return outer.tableToRead(name);
  }

  @Override
  public <T> T asOf(Moment time, int parameterCount, Supplier<T> lookUps) {
    return outer.asOf(time, parameterCount, lookUps);
  }

  @Override
  public Optional<TableSchema> tableToWrite(TableName name) {
    return outer.tableToWrite(name);
  }

  @Override
  public List<Index> indexes(TableSchema table) {
    return outer.indexes(table);
  }

  @Override
  public TableStatistics statistics(TableSchema table) {
    return outer.statistics(table);
  }

  @Override
  public List<TableSchema> tables(NameSearch search) {
    return outer.tables(search);
  }

  @Override
  public boolean willRun() {
    return outer.willRun();
  }

  @Override
  public List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
    return outer.objects(kind, search);
  }

  @Override
  public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
    return outer.tenantObjects(kind);
  }

  @Override
  public AdminReply administer(AdminRequest question) {
    return outer.administer(question);
  }

  @Override
  public void needsLiterals() {
    outer.needsLiterals();
  }
}
