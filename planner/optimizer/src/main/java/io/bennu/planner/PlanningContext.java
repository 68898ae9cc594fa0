package io.bennu.planner;

import io.bennu.api.Store;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.plan.Moment;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What planning needs to know of a session. It is used only while a statement is planned. The plan
 * rests on each answer, and a question that is repeated gets the same answer at no cost.
 */
public interface PlanningContext {
  /** The schema of unqualified table names; empty for none. */
  String defaultSchema();

  /** Whether {@code ''} is NULL and a backslash in a literal starts an escape. */
  boolean phoenixMode();

  /** The most rows of a query that will be read, or 0 for all. */
  default long maxRows() {
    return 0;
  }

  /** The client's time zone. */
  default ZoneId zone() {
    return ZoneId.systemDefault();
  }

  /** False in a server that plans for a remote client, which must not load classes there. */
  default boolean runsJava() {
    return true;
  }

  /** The table as the session's reads see it, which under CurrentSCN is as of that time. */
  Optional<TableSchema> tableToRead(TableName name);

  /**
   * Runs look-ups for which {@link #tableToRead} answers as of a time, as far as that is known yet.
   *
   * @param parameterCount of the statement's own parameters
   */
  default <T> T asOf(Moment time, int parameterCount, Supplier<T> lookUps) {
    return lookUps.get();
  }

  /** The table as it is today. */
  Optional<TableSchema> tableToWrite(TableName name);

  Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name);

  /**
   * The table's indexes, in any state. There are none under CurrentSCN, nor for a run that they
   * cannot serve, such as one at a snapshot that is older than they are.
   */
  List<Index> indexes(TableSchema table);

  /** Of a table or of an index's storage. A plan that asks is made again from time to time. */
  TableStatistics statistics(TableSchema table);

  /**
   * As {@link Store#tables}, for the session's reads. A plan that asks is good for one run only.
   */
  List<TableSchema> tables(NameSearch search);

  /** As {@link Store#objects}. A plan that asks is good for one run only. */
  List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search);

  /** Asks {@link Store#administer} a question. A plan that asks is good for one run only. */
  AdminReply administer(AdminRequest question);

  /** False if the plan is wanted just for its types. A plan that asks is good for one run only. */
  default boolean willRun() {
    return true;
  }

  /** For a plan that is good for one run only: a parameter's value in that run, if it is known. */
  default @Nullable Object valueOf(int parameter) {
    return null;
  }

  /** The same for {@link Store#tenantObjects}. */
  List<CatalogObject> tenantObjects(CatalogObject.Kind kind);

  /**
   * Says that a better plan could be made if the parameters were literals. If they were lifted out
   * of the text, the original text is then planned instead.
   */
  void needsLiterals();
}
