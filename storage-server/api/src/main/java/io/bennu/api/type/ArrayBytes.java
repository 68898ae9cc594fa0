package io.bennu.api.type;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arrays as bytes that sort element by element, with a NULL first and a prefix before the rest.
 *
 * <pre>
 * array    the elements, then 00
 * NULL     01
 * bytes    02, the stored bytes with 00 written as 00 FF, then 00 01
 * long     80 + n if it is not negative, else 7F - n; then its last n bytes, as few as hold it
 * </pre>
 */
final class ArrayBytes {
  private static final int END = 0;
  private static final int NULL = 1;
  private static final int BYTES = 2;
  private static final int ZERO = 0x80;
  private static final int MINUS_ONE = 0x7F;
  private static final int ESCAPED_ZERO = 0xFF;
  private static final int END_OF_BYTES = 1;

  private ArrayBytes() {}

  static byte[] encode(DataType element, List<?> values) {
    ByteWriter out = new ByteWriter(4 * values.size() + 1);
    for (Object value : values) {
      if (value == null) {
        out.putByte(NULL);
      } else if (element.storedAsLong()) {
        putLong(StoredForm.toLong(element, value), out);
      } else {
        putBytes(StoredForm.toBytes(element, value), out);
      }
      if (out.size() > DataType.MAX_VALUE_BYTES) {
        throw ValueSize.tooLarge("An array");
      }
    }
    out.putByte(END);
    return out.toArray();
  }

  private static void putLong(long value, ByteWriter out) {
    int length = lengthOf(value);
    out.putByte(value < 0 ? MINUS_ONE - length : ZERO + length);
    for (int i = length - 1; i >= 0; i--) {
      out.putByte((int) (value >> (8 * i)));
    }
  }

  private static int lengthOf(long value) {
    return (Long.SIZE + 7 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8;
  }

  private static void putBytes(byte[] value, ByteWriter out) {
    out.putByte(BYTES);
    for (byte next : value) {
      out.putByte(next);
      if (next == 0) {
        out.putByte(ESCAPED_ZERO);
      }
    }
    out.putByte(0);
    out.putByte(END_OF_BYTES);
  }

  static List<@Nullable Object> decode(DataType element, byte[] data, int from, int to) {
    List<@Nullable Object> values = new ArrayList<>();
    ByteReader in = new ByteReader(data, from, to);
    for (int tag = next(in); tag != END; tag = next(in)) {
      if (tag == NULL) {
        values.add(null);
      } else {
        values.add(tag == BYTES ? getBytes(element, in) : getLong(element, tag, in));
      }
    }
    return Collections.unmodifiableList(values);
  }

  private static Object getLong(DataType element, int tag, ByteReader in) {
    long value = tag < ZERO ? -1 : 0;
    for (int left = tag < ZERO ? MINUS_ONE - tag : tag - ZERO; left > 0; left--) {
      value = value << 8 | next(in);
    }
    return StoredForm.box(element, value);
  }

  private static Object getBytes(DataType element, ByteReader in) {
    byte[] data = in.array();
    int start = in.position();
    int zero = start;
    while (data[zero] != 0) {
      zero++;
    }
    if (data[zero + 1] == END_OF_BYTES) {
      in.skip(zero + 2L - start);
      return StoredForm.box(element, data, start, zero);
    }
    ByteWriter value = unescaped(in);
    return StoredForm.box(element, value.array(), 0, value.size());
  }

  private static ByteWriter unescaped(ByteReader in) {
    ByteWriter value = new ByteWriter(16);
    for (int next = next(in); next != 0 || next(in) == ESCAPED_ZERO; next = next(in)) {
      value.putByte(next);
    }
    return value;
  }

  /** Whether {@link #encode} could have given these bytes. */
  static boolean isValid(DataType element, byte[] data, int from, int to) {
    int at = from;
    while (at < to && data[at] != END) {
      if (data[at] == NULL) {
        at++;
      } else {
        at = element.storedAsLong()
            ? afterLong(element, data, at, to)
            : afterBytes(element, data, at, to);
      }
    }
    return at == to - 1;
  }

  /** The end of the element that starts here, or {@code to} if it is not valid. */
  private static int afterLong(DataType element, byte[] data, int start, int to) {
    int tag = data[start] & 0xFF;
    int length = tag < ZERO ? MINUS_ONE - tag : tag - ZERO;
    if (length >= to - start) {
      return to;
    }
    long value = tag < ZERO ? -1 : 0;
    for (int i = 1; i <= length; i++) {
      value = value << 8 | (data[start + i] & 0xFF);
    }
    boolean valid = length == lengthOf(value)
        && (value < 0) == (tag < ZERO)
        && value >= element.minLong()
        && value <= element.maxLong();
    return valid ? start + 1 + length : to;
  }

  private static int afterBytes(DataType element, byte[] data, int start, int to) {
    int end = start + 1;
    while (end + 1 < to && (data[end] != 0 || (data[end + 1] & 0xFF) == ESCAPED_ZERO)) {
      end++;
    }
    if (data[start] != BYTES || end + 1 >= to || data[end + 1] != END_OF_BYTES) {
      return to;
    } else if (element.category() == TypeKind.Category.BINARY
        || (element.category() == TypeKind.Category.TEXT
            && element.kind() != TypeKind.JSON
            && Bytes.isAscii(data, start + 1, end))) {
      return end + 2;
    }
    ByteWriter value = unescaped(new ByteReader(data, start + 1, to));
    return StoredForm.isValid(element, value.array(), 0, value.size()) ? end + 2 : to;
  }

  private static int next(ByteReader in) {
    return in.getByte() & 0xFF;
  }
}
