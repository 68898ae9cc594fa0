package io.bennu.exec.expr;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** What comparisons need to know of types. */
public final class Comparisons {
  private Comparisons() {}

  /** A parameter's value as given, or else converted to the widest type of its family. */
  static Object inFamily(DataType type, Object value) {
    return switch (type.category()) {
      case INTEGER, DECIMAL ->
        value instanceof Number ? value : Values.assign(DataType.DECIMAL, value);
      case FLOATING -> value instanceof Number ? value : Values.assign(type, value);
      case TEMPORAL -> value instanceof Instant ? value : Values.assign(DataType.TIMESTAMP, value);
      case TEXT -> Values.assign(DataType.VARCHAR, value);
      case BINARY -> Values.assign(DataType.VARBINARY, value);
      case BOOLEAN, UUID -> Values.assign(type, value);
      case ARRAY ->
        value instanceof List<?> elements
            ? Values.mapElements(elements, each -> inFamily(type.elementType(), each))
            : Values.assign(type, value);
    };
  }

  /** Whether comparing the stored forms of two types compares their values. */
  public static boolean sameStoredForm(DataType a, DataType b) {
    if (a.isArray() && b.isArray()) {
      return sameStoredForm(a.elementType(), b.elementType());
    }
    return a.category() == b.category()
        && a.storedAsLong() == b.storedAsLong()
        && (!a.storedAsLong() || a.scale() == b.scale())
        && (a.kind() == TypeKind.CHAR) == (b.kind() == TypeKind.CHAR);
  }
}
