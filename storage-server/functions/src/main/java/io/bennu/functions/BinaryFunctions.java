package io.bennu.functions;

import static io.bennu.functions.Parameter.ANY;
import static io.bennu.functions.Parameter.BINARY;
import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.WHOLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions on bytes, and the encodings of bytes as text. */
final class BinaryFunctions {
  private static final String BASE62 =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  private static final Pattern ESCAPED_BYTE = Pattern.compile("\\\\x(\\p{XDigit}{2})");

  /** HBASE writes what is not printable ASCII as {@code \x00}. */
  private enum Encoding {
    HEX,
    BASE64,
    HBASE
  }

  private enum NumberEncoding {
    BASE62
  }

  private BinaryFunctions() {}

  static void define() {
    Library.addInternal("TO_BINARY", ANY).returns(DataType.VARBINARY, BinaryFunctions::bytes);
    // The second argument is a NULL of the type that is wanted.
    Library.addInternal("FROM_BINARY", BINARY, ANY)
        .takingNulls()
        .returns(
            operands -> operands.get(1).type(),
            a -> a.has(0) ? PhoenixBytes.decode(a.type(1), a.bytes(0)) : null);
    Library.add("MD5", ANY).returns(new DataType(TypeKind.BINARY, 16, 0), a -> md5(bytes(a)));
    Library.add("OCTET_LENGTH", BINARY).returns(DataType.INTEGER, a -> (long) a.bytes(0).length);
    Library.add("OCTET_LENGTH", TEXT).returns(DataType.INTEGER, a -> (long) bytes(a).length);
    Library.add("LENGTH", BINARY).returns(DataType.INTEGER, a -> (long) a.bytes(0).length);
    Library.add("ENCODE", WHOLE, TEXT).returns(DataType.VARCHAR, a -> {
      a.choice(1, NumberEncoding.class);
      return base62(a.whole(0));
    });
    for (String suffix : List.of("", "_BINARY")) {
      Library.add("ENCODE" + suffix, BINARY, TEXT)
          .returns(DataType.VARCHAR, a -> encode(a, a.bytes(0), a.choice(1, Encoding.class)));
      Library.add("DECODE" + suffix, TEXT, TEXT)
          .returns(DataType.VARBINARY, a -> decode(a.text(0), a.choice(1, Encoding.class)));
    }
    defineAccess("BYTE", Byte.SIZE);
    defineAccess("BIT", 1);
    Library.addInternal("CONCAT_BINARY", BINARY)
        .repeating(BINARY)
        .takingNulls()
        .returns(DataType.VARBINARY, BinaryFunctions::concat);
    Library.addInternal("SAMPLE_POINT", WHOLE)
        .repeating(ANY)
        .takingNulls()
        .returns(DataType.DOUBLE, BinaryFunctions::samplePoint);
  }

  /** As in Phoenix, an offset counts from 0 and wraps around, and bit 0 is a byte's lowest. */
  private static void defineAccess(String unit, int bits) {
    int mask = (1 << bits) - 1;
    ToLongFunction<Arguments> firstBit =
        a -> Math.floorMod(a.whole(1), (long) a.bytes(0).length * Byte.SIZE / bits) * bits;
    Library.add("GET_" + unit, BINARY, WHOLE).returns(DataType.INTEGER, a -> {
      if (a.bytes(0).length == 0) {
        return null;
      }
      long bit = firstBit.applyAsLong(a);
      return (long) (byte) (a.bytes(0)[(int) (bit / Byte.SIZE)] >> (bit % Byte.SIZE) & mask);
    });
    Library.add("SET_" + unit, BINARY, WHOLE, WHOLE).returns(DataType.VARBINARY, a -> {
      byte[] bytes = a.bytes(0).clone();
      if (bytes.length > 0) {
        long bit = firstBit.applyAsLong(a);
        int at = (int) (bit / Byte.SIZE);
        int shift = (int) (bit % Byte.SIZE);
        bytes[at] = (byte) ((bytes[at] & ~(mask << shift)) | (a.whole(2) & mask) << shift);
      }
      return bytes;
    });
  }

  private static byte[] bytes(Arguments a) {
    if (a.type(0).isArray()) {
      throw SqlError.TYPE_MISMATCH.with("An array has no bytes. Use ARRAY_TO_STRING first.");
    }
    return PhoenixBytes.of(a.type(0), a.value(0));
  }

  private static byte[] md5(byte[] bytes) {
    try {
      return MessageDigest.getInstance("MD5").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw SqlError.UNSUPPORTED.with("This Java runtime has no MD5.", e);
    }
  }

  private static String base62(long number) {
    StringBuilder digits = new StringBuilder();
    long rest = number;
    do {
      digits.append(BASE62.charAt((int) Math.abs(rest % BASE62.length())));
      rest /= BASE62.length();
    } while (rest != 0);
    return digits.append(number < 0 ? "-" : "").reverse().toString();
  }

  private static String encode(Arguments a, byte[] bytes, Encoding encoding) {
    a.makeRoom(
        switch (encoding) {
          case HEX -> 2.0 * bytes.length;
          case BASE64 -> 4 * Math.ceil(bytes.length / 3.0);
          case HBASE ->
            bytes.length
                + 3.0
                    * IntStream.range(0, bytes.length)
                        .filter(i -> !isPlain(bytes[i]))
                        .count();
        });
    return switch (encoding) {
      case HEX -> HexFormat.of().formatHex(bytes);
      case BASE64 -> Base64.getEncoder().encodeToString(bytes);
      case HBASE -> escaped(bytes);
    };
  }

  private static boolean isPlain(byte next) {
    return next >= ' ' && next <= '~' && next != '\\';
  }

  private static String escaped(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte next : bytes) {
      if (isPlain(next)) {
        text.append((char) next);
      } else {
        text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(next));
      }
    }
    return text.toString();
  }

  private static byte[] decode(String text, Encoding encoding) {
    try {
      return switch (encoding) {
        case HEX -> HexFormat.of().parseHex(text);
        case BASE64 -> Base64.getDecoder().decode(text);
        case HBASE ->
          ESCAPED_BYTE
              .matcher(new String(text.getBytes(UTF_8), ISO_8859_1))
              .replaceAll(escape -> Matcher.quoteReplacement(
                  Character.toString(HexFormat.fromHexDigits(escape.group(1)))))
              .getBytes(ISO_8859_1);
      };
    } catch (IllegalArgumentException e) {
      throw SqlError.BAD_CAST.with(Values.toSql(text) + " is not valid " + encoding + ".", e);
    }
  }

  private static byte @Nullable [] concat(Arguments a) {
    ByteWriter joined = null;
    for (int i = 0; i < a.count(); i++) {
      if (a.has(i)) {
        joined = joined == null ? new ByteWriter(a.bytes(i).length) : joined;
        a.makeRoom((double) joined.size() + a.bytes(i).length);
        joined.put(a.bytes(i), 0, a.bytes(i).length);
      }
    }
    return joined == null ? null : joined.toArray();
  }

  /** A hash of the arguments, spread evenly from 0 until 1. */
  private static double samplePoint(Arguments a) {
    long hash = 1;
    for (int i = 0; i < a.count(); i++) {
      long part = 0;
      if (a.has(i) && a.type(i).storedAsLong()) {
        part = StoredForm.toLong(a.type(i), a.value(i));
      } else if (a.has(i)) {
        byte[] stored = StoredForm.toBytes(a.type(i), a.value(i));
        part = Bytes.hash(stored, 0, stored.length);
      }
      hash = new SplittableRandom(hash + part).nextLong();
    }
    return new SplittableRandom(hash).nextDouble();
  }
}
