package io.bennu.rpc.wire;

import com.google.protobuf.ByteString;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.ValueProto;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Types, {@link Values canonical values} and errors, to and from their messages. */
public final class ValueMessages {
  private ValueMessages() {}

  public static ValueProto.Value encodeValue(@Nullable Object value) {
    ValueProto.Value.Builder message = ValueProto.Value.newBuilder();
    if (value instanceof Long integer) {
      message.setInteger(integer);
    } else if (value instanceof String text) {
      // Assigning refuses half of a surrogate pair, which Protobuf would send as a question mark.
      message.setText((String) Values.assign(DataType.VARCHAR, text));
    } else if (value instanceof Instant instant) {
      message.setTemporal(ValueProto.Instant.newBuilder()
          .setEpochSecond(instant.getEpochSecond())
          .setNano(instant.getNano()));
    } else if (value instanceof Double floating) {
      message.setFloating(floating);
    } else if (value instanceof BigDecimal decimal) {
      message.setDecimal(ValueProto.Decimal.newBuilder()
          .setUnscaled(ByteString.copyFrom(decimal.unscaledValue().toByteArray()))
          .setScale(decimal.scale()));
    } else if (value instanceof byte[] binary) {
      message.setBinary(ByteString.copyFrom(binary));
    } else if (value instanceof Boolean truth) {
      message.setBoolean(truth);
    } else if (value != null) {
      throw new IllegalArgumentException(value.getClass() + " is not a canonical value's class");
    }
    return message.build();
  }

  public static @Nullable Object decodeValue(ValueProto.Value message) {
    return switch (message.getKindCase()) {
      case BOOLEAN -> message.getBoolean();
      case INTEGER -> message.getInteger();
      case FLOATING -> message.getFloating();
      case DECIMAL ->
        new BigDecimal(
            new BigInteger(message.getDecimal().getUnscaled().toByteArray()),
            message.getDecimal().getScale());
      case TEXT -> message.getText();
      case BINARY -> message.getBinary().toByteArray();
      case TEMPORAL ->
        Instant.ofEpochSecond(
            message.getTemporal().getEpochSecond(), message.getTemporal().getNano());
      case KIND_NOT_SET -> null;
    };
  }

  static ValueProto.Type encodeType(DataType type) {
    return ValueProto.Type.newBuilder()
        .setKind(type.kind().name())
        .setPrecision(type.precision())
        .setScale(type.scale())
        .build();
  }

  static DataType decodeType(ValueProto.Type message) {
    return new DataType(
        named(TypeKind.class, message.getKind()), message.getPrecision(), message.getScale());
  }

  public static SessionProto.Error encodeError(BennuException failure) {
    return SessionProto.Error.newBuilder()
        .setKind(failure.error().name())
        .setMessage(failure.getMessage())
        .build();
  }

  /** A kind that only a newer server knows becomes INTERNAL, and keeps its message. */
  public static BennuException decodeError(SessionProto.Error message) {
    try {
      return SqlError.valueOf(message.getKind()).with(message.getMessage());
    } catch (IllegalArgumentException e) {
      return SqlError.INTERNAL.with(message.getKind() + ": " + message.getMessage(), e);
    }
  }

  /** The constant that a client named. A newer client may name one that this server lacks. */
  public static <E extends Enum<E>> E named(Class<E> type, String name) {
    try {
      return Enum.valueOf(type, name);
    } catch (IllegalArgumentException e) {
      throw unknown(type.getSimpleName() + " " + Values.toSql(name));
    }
  }

  public static BennuException unknown(String what) {
    return SqlError.UNSUPPORTED.with(
        "The server does not know the " + what + ". Use a driver of the server's version.");
  }

  static <A, B> List<B> map(List<A> items, Function<A, B> function) {
    return items.stream().map(function).toList();
  }
}
