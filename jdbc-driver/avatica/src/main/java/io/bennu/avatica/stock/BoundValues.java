package io.bennu.avatica.stock;

import com.fasterxml.jackson.databind.JsonNode;
import io.bennu.api.error.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads parameters into canonical values. Avatica's own readers let integers wrap around, and take
 * a NULL in Python's arrays for false.
 */
final class BoundValues {
  private BoundValues() {}

  private static TypedValue holding(@Nullable Object canonical) {
    return TypedValue.ofSerial(Rep.OBJECT, canonical);
  }

  /** A parameter that was not set is null. */
  static List<TypedValue> ofProtobuf(List<Common.TypedValue> values) {
    return values.stream()
        .map(value -> value.getImplicitlyNull() ? null : holding(canonical(value)))
        .toList();
  }

  static List<TypedValue> ofJson(JsonNode values) {
    return items(values)
        .map(value -> value.isNull() ? null : holding(canonical(value)))
        .toList();
  }

  static Stream<JsonNode> items(JsonNode array) {
    if (!array.isArray() && !array.isNull() && !array.isMissingNode()) {
      throw new IllegalArgumentException("parameterValues must be a list");
    }
    return IntStream.range(0, array.size()).mapToObj(array::get);
  }

  private static @Nullable Object canonical(Common.TypedValue value) {
    if (value.getNull()) {
      return null;
    }
    return switch (value.getType()) {
      case BYTE,
          PRIMITIVE_BYTE,
          SHORT,
          PRIMITIVE_SHORT,
          INTEGER,
          PRIMITIVE_INT,
          LONG,
          PRIMITIVE_LONG,
          NUMBER -> value.getNumberValue();
      case JAVA_SQL_DATE -> day(value.getNumberValue());
      case JAVA_SQL_TIME, JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE ->
        Instant.ofEpochMilli(value.getNumberValue());
      case FLOAT, PRIMITIVE_FLOAT -> asWritten(Float.intBitsToFloat((int) value.getNumberValue()));
      case CHARACTER, PRIMITIVE_CHAR -> value.getStringValue();
      case BIG_INTEGER -> new BigDecimal((BigInteger) TypedValue.getSerialFromProto(value));
      case BYTE_STRING ->
        value.getBytesValue().isEmpty()
            ? Base64.getMimeDecoder().decode(value.getStringValue())
            : value.getBytesValue().toByteArray();
      case ARRAY ->
        flat(value.getArrayValueList().stream().map(BoundValues::element).toList());
      default -> TypedValue.getSerialFromProto(value);
    };
  }

  private static @Nullable Object element(Common.TypedValue value) {
    if (value.getType() == Common.Rep.NUMBER && !value.getNull()) {
      throw SqlError.UNSUPPORTED.with(
          "Avatica's client cuts the fractions off an array of DECIMAL. Send an array of VARCHAR, or use serialization=json.");
    }
    return canonical(value);
  }

  private static @Nullable Object canonical(JsonNode typed) {
    if (!typed.has("type")) {
      throw new IllegalArgumentException("a parameter must be an object with a type and a value");
    }
    JsonNode value = typed.path("value");
    if (!typed.get("type").asText().equals("ARRAY") || !value.isArray()) {
      return canonical(typed.get("type").asText(), value);
    }
    String type = typed.path("componentType").asText("OBJECT");
    return flat(items(value)
        .map(item -> item.isObject() ? canonical(item) : canonical(type, item))
        .toList());
  }

  private static @Nullable Object canonical(String type, JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return null;
    } else if (!value.isValueNode()) {
      throw new IllegalArgumentException("a parameter of type " + type + " must be a single value");
    }
    return switch (Rep.valueOf(type)) {
      case JAVA_SQL_DATE -> day(Long.parseLong(value.asText()));
      case JAVA_SQL_TIME, JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE ->
        Instant.ofEpochMilli(Long.parseLong(value.asText()));
      case FLOAT, PRIMITIVE_FLOAT, DOUBLE, PRIMITIVE_DOUBLE -> Double.valueOf(value.asText());
      case BYTE_STRING -> Base64.getDecoder().decode(value.asText());
      case STRING, CHARACTER, PRIMITIVE_CHAR -> value.asText();
      case NUMBER -> value.isNumber() ? value.decimalValue() : untyped(value);
      default -> untyped(value);
    };
  }

  private static Object untyped(JsonNode value) {
    if (value.isIntegralNumber() && value.canConvertToLong()) {
      return value.longValue();
    } else if (value.isNumber()) {
      return value.decimalValue();
    }
    return value.isBoolean() ? Boolean.valueOf(value.booleanValue()) : value.asText();
  }

  private static List<?> flat(List<?> elements) {
    if (elements.stream().anyMatch(List.class::isInstance)) {
      throw SqlError.UNSUPPORTED.with("An array of arrays is not supported. Use JSON.");
    }
    return elements;
  }

  private static Instant day(long days) {
    return Instant.ofEpochMilli(Math.multiplyExact(days, WireType.DAY_MILLIS));
  }

  /** As it is in JSON, where 0.1f is written as 0.1. */
  private static Double asWritten(float value) {
    return Double.valueOf(Float.toString(value));
  }
}
