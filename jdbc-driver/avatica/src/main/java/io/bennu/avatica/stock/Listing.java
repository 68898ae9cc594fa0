package io.bennu.avatica.stock;

import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/** A request for metadata, as a call of a method of DatabaseMetaData. */
record Listing(String connectionId, String method, List<@Nullable Object> arguments) {
  private static Listing call(String connectionId, String method, @Nullable Object... arguments) {
    return new Listing(connectionId, method, Arrays.asList(arguments));
  }

  static Listing of(Service.Request request) {
    if (request instanceof Service.TablesRequest r) {
      return call(
          r.connectionId, "getTables", r.catalog, r.schemaPattern, r.tableNamePattern, r.typeList);
    } else if (request instanceof Service.ColumnsRequest r) {
      return call(
          r.connectionId,
          "getColumns",
          r.catalog,
          r.schemaPattern,
          r.tableNamePattern,
          r.columnNamePattern);
    } else if (request instanceof Service.SchemasRequest r) {
      return call(r.connectionId, "getSchemas", r.catalog, r.schemaPattern);
    } else if (request instanceof Service.CatalogsRequest r) {
      return call(r.connectionId, "getCatalogs");
    } else if (request instanceof Service.TableTypesRequest r) {
      return call(r.connectionId, "getTableTypes");
    } else if (request instanceof Service.TypeInfoRequest r) {
      return call(r.connectionId, "getTypeInfo");
    }
    return restart((Service.SyncResultsRequest) request);
  }

  /** Python asks for keys and indexes in this way, as there is no request for them. */
  private static Listing restart(Service.SyncResultsRequest request) {
    QueryState state = StockService.required(request.state, "state");
    if (state.metaDataOperation == null || request.offset != 0) {
      throw SqlError.UNSUPPORTED.with(
          "A result cannot be taken up again, as its rows may have changed. Run the query again.");
    }
    String method = switch (state.metaDataOperation) {
      case GET_SCHEMAS_WITH_ARGS -> "getSchemas";
      case GET_UDTS -> "getUDTs";
      default -> AvaticaUtils.toCamelCase(state.metaDataOperation.name());
    };
    List<@Nullable Object> arguments = new ArrayList<>();
    for (Object argument : state.operationArgs == null ? new Object[0] : state.operationArgs) {
      arguments.add(argument instanceof Object[] items ? Arrays.asList(items) : argument);
    }
    return new Listing(request.connectionId, method, arguments);
  }

  Rows rows(StockConnection connection) {
    return (Rows) connection.served.metadata(method, arguments);
  }
}
