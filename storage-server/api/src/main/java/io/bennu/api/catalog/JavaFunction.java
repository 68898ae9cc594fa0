package io.bennu.api.catalog;

import io.bennu.api.type.DataType;
import java.util.List;

/** A static method on the application's classpath. A store keeps its name, and never loads it. */
public record JavaFunction(
    long id,
    int version,
    String tenant,
    TableName name,
    List<DataType> parameters,
    DataType returns,
    String className,
    String methodName)
    implements CatalogObject {
  @Override
  public Kind kind() {
    return Kind.FUNCTION;
  }
}
