package io.bennu.hibernate;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.jdbc.env.spi.JdbcEnvironment;
import org.hibernate.resource.transaction.spi.DdlTransactionIsolator;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.tool.schema.extract.internal.InformationExtractorJdbcDatabaseMetaDataImpl;
import org.hibernate.tool.schema.extract.spi.ExtractionContext;
import org.hibernate.tool.schema.extract.spi.ExtractionContext.DatabaseObjectAccess;
import org.hibernate.tool.schema.extract.spi.ExtractionContext.ResultSetProcessor;
import org.hibernate.tool.schema.extract.spi.InformationExtractor;
import org.hibernate.tool.schema.internal.HibernateSchemaManagementTool;
import org.hibernate.tool.schema.spi.ExtractionTool;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a table that has no schema among those that have none. Hibernate would look in every
 * schema, and take another application's table of the same name for its own.
 */
final class SchemaTool extends HibernateSchemaManagementTool implements ExtractionTool {
  private static final long serialVersionUID = 1L;

  @Override
  public ExtractionTool getExtractionTool() {
    return this;
  }

  @Override
  public ExtractionContext createExtractionContext(
      ServiceRegistry services,
      JdbcEnvironment environment,
      SqlStringGenerationContext names,
      DdlTransactionIsolator isolator,
      DatabaseObjectAccess objects) {
    return super.getExtractionTool()
        .createExtractionContext(services, environment, names, isolator, objects);
  }

  @Override
  public InformationExtractor createInformationExtractor(ExtractionContext context) {
    return new InformationExtractorJdbcDatabaseMetaDataImpl(context) {
      @Override
      protected <T> T processTableResultSet(
          String catalog,
          @Nullable String schema,
          String table,
          String[] types,
          ResultSetProcessor<T> processor)
          throws SQLException {
        return super.processTableResultSet(
            catalog, requireNonNullElse(schema, ""), table, types, processor);
      }

      @Override
      protected <T> T processColumnsResultSet(
          String catalog,
          @Nullable String schema,
          String table,
          String column,
          ResultSetProcessor<T> processor)
          throws SQLException {
        return super.processColumnsResultSet(
            catalog, requireNonNullElse(schema, ""), table, column, processor);
      }
    };
  }
}
