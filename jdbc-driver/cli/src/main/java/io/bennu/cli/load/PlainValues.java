package io.bennu.cli.load;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.Instant;

/**
 * Appends the values of one column that need no thought, straight in their stored form. It is a
 * short cut for {@link FieldReader}, and takes only what that would store alike, with no notice.
 */
final class PlainValues {
  /** So many digits fit a double exactly, and then one division rounds the number right. */
  private static final int EXACT_DOUBLE_CHARS = 15;

  private static final int NANOS_PER_MILLI = 1_000_000;

  private enum Form {
    TEXT,
    SCALED,
    DOUBLE,
    MOMENT,
    OTHER
  }

  private final Form form;
  private final int scale;
  private final int maxLength;
  private final long min;
  private final long max;

  PlainValues(DataType type, DateFormat dates) {
    form = switch (type.category()) {
      case TEXT -> type.kind() == TypeKind.JSON ? Form.OTHER : Form.TEXT;
      case INTEGER, DECIMAL -> type.storedAsLong() ? Form.SCALED : Form.OTHER;
      case FLOATING -> type.kind() == TypeKind.DOUBLE ? Form.DOUBLE : Form.OTHER;
      case TEMPORAL -> dates.equals(DateFormat.UNSTATED) ? Form.MOMENT : Form.OTHER;
      default -> Form.OTHER;
    };
    int limit = type.precision() == 0 ? Integer.MAX_VALUE : type.precision();
    maxLength = Math.min(limit, DataType.MAX_VALUE_BYTES);
    scale = type.scale();
    min = type.minLong();
    max = type.maxLong();
  }

  /**
   * Returns how many bytes the value has, or 0 if nothing was appended.
   *
   * @param mark as for {@link PlainText#number}
   */
  int append(String text, char mark, VectorBuilder out) {
    return switch (form) {
      case TEXT -> appendAscii(text, (BytesVectorBuilder) out);
      case SCALED -> appendScaled(text, mark, out);
      case DOUBLE -> appendDouble(text, mark, out);
      case MOMENT -> appendMoment(text, out);
      case OTHER -> 0;
    };
  }

  private int appendAscii(String text, BytesVectorBuilder out) {
    int length = text.length();
    if (length == 0
        || length > maxLength
        || text.charAt(0) == '\''
        || text.charAt(length - 1) == ' '
        || FieldReader.isDumpedNull(text)) {
      return 0;
    }
    ByteWriter data = out.nextValue();
    int start = data.reserve(length);
    byte[] bytes = data.array();
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        data.truncate(start);
        return 0;
      }
      bytes[start + i] = (byte) c;
    }
    out.endValue();
    return length;
  }

  private int appendScaled(String text, char mark, VectorBuilder out) {
    BigDecimal number = PlainText.number(text, mark);
    if (number == null || number.scale() > scale) {
      return 0;
    }
    long digits = unscaled(number);
    long factor = DataType.powerOfTen(scale - number.scale());
    boolean fits = factor == 1 ? digits >= min && digits <= max : Math.abs(digits) <= max / factor;
    return fits ? appendLong(digits * factor, out) : 0;
  }

  private static int appendDouble(String text, char mark, VectorBuilder out) {
    BigDecimal number = text.length() <= EXACT_DOUBLE_CHARS ? PlainText.number(text, mark) : null;
    if (number == null) {
      return 0;
    }
    double value = (double) unscaled(number) / (double) DataType.powerOfTen(number.scale());
    return appendLong(StoredForm.fromDouble(value), out);
  }

  private static long unscaled(BigDecimal number) {
    return (number.scale() == 0 ? number : number.scaleByPowerOfTen(number.scale())).longValue();
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano") // The seconds are in toEpochMilli.
  private int appendMoment(String text, VectorBuilder out) {
    Instant moment = PlainText.date(text);
    if (moment == null || moment.toEpochMilli() < min) {
      return 0;
    }
    int nanos = moment.getNano() % NANOS_PER_MILLI;
    if (!(out instanceof BytesVectorBuilder bytes)) {
      return nanos == 0 ? appendLong(moment.toEpochMilli(), out) : 0;
    }
    int at = bytes.nextValue().reserve(StoredForm.TIMESTAMP_BYTES);
    StoredForm.setTimestamp(bytes.nextValue().array(), at, moment.toEpochMilli(), nanos);
    bytes.endValue();
    return StoredForm.TIMESTAMP_BYTES;
  }

  private static int appendLong(long stored, VectorBuilder out) {
    ((LongVectorBuilder) out).append(stored);
    return Long.BYTES;
  }
}
