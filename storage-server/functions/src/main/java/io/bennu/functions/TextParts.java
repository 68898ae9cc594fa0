package io.bennu.functions;

import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.WHOLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.BytesVector;
import io.bennu.functions.StoredCode.LongOfText;
import io.bennu.functions.StoredCode.TextOfText;
import java.util.Arrays;
import java.util.BitSet;

/** The functions that measure, search, cut and pad text. They are written for its UTF-8. */
final class TextParts {
  /** Up to this size, a list of characters is searched for each one that is trimmed. */
  private static final int FEW_BYTES = 128;

  private TextParts() {}

  static void define() {
    Library.add("LENGTH", TEXT).measuresText(DataType.INTEGER, a -> new Length());
    Library.add("INSTR", TEXT, TEXT).measuresText(DataType.INTEGER, a -> position(a.utf8(1, "")));
    Library.add("STARTS_WITH", TEXT, TEXT).measuresText(DataType.BOOLEAN, TextParts::startsWith);
    Library.add("TRIM", TEXT).optional(TEXT).returnsOfText(a -> trim(a, true, true));
    Library.add("LTRIM", TEXT).optional(TEXT).returnsOfText(a -> trim(a, true, false));
    Library.add("RTRIM", TEXT).optional(TEXT).returnsOfText(a -> trim(a, false, true));
    Library.add("LPAD", TEXT, WHOLE).optional(TEXT).returnsOfText(a -> pad(a, true));
    Library.add("RPAD", TEXT, WHOLE).optional(TEXT).returnsOfText(a -> pad(a, false));
    Library.add("LEFT", TEXT, WHOLE).returnsOfText(TextParts::left);
    Library.add("RIGHT", TEXT, WHOLE).returnsOfText(TextParts::right);
    Library.add("REPLACE", TEXT, TEXT).optional(TEXT).returnsOfText(TextParts::replace);
    Library.add("SPLIT_PART", TEXT, TEXT, WHOLE).returnsOfText(TextParts::splitPart);
  }

  private static final class Length implements LongOfText {
    @Override
    public long apply(byte[] text, int from, int to) {
      return Utf8.count(text, from, to);
    }

    @Override
    public void applyToAll(BytesVector texts, int[] positions, int count, long[] results) {
      int[] offsets = texts.offsets();
      if (!texts.hasFewEntriesFor(count)
          || !Bytes.isAscii(texts.data(), offsets[0], offsets[texts.entryCount()])) {
        LongOfText.super.applyToAll(texts, positions, count, results);
        return;
      }
      for (int i = 0; i < count; i++) {
        results[positions[i]] = (long) texts.end(positions[i]) - texts.start(positions[i]);
      }
    }
  }

  static LongOfText position(byte[] part) {
    Needle sought = new Needle(part);
    return (text, from, to) -> {
      int at = sought.find(text, from, to);
      return at < 0 ? 0 : Utf8.count(text, from, at) + 1L;
    };
  }

  private static LongOfText startsWith(Arguments a) {
    Needle start = new Needle(a.utf8(1, ""));
    return (text, from, to) -> start.isAt(text, from, to) ? 1 : 0;
  }

  private static TextOfText trim(Arguments a, boolean leading, boolean trailing) {
    byte[] unwanted = a.utf8(1, " ");
    Among among = unwanted.length <= FEW_BYTES
        ? (text, at, to) -> isAmong(unwanted, text, at, to)
        : a.prepared(1, 2, () -> amongMany(a.text(1)));
    return (text, from, to, out) -> {
      int start = from;
      while (leading && start < to && among.test(text, start, to)) {
        start = Utf8.skip(text, start, to, 1);
      }
      int end = to;
      for (int at = to - 1; trailing && at >= start; at--) {
        if (!Utf8.continues(text[at])) {
          if (!among.test(text, at, to)) {
            break;
          }
          end = at;
        }
      }
      out.put(text, start, end);
      return true;
    };
  }

  /** Whether the character at an index is one of some characters. */
  private interface Among {
    boolean test(byte[] text, int at, int to);
  }

  private static Among amongMany(String characters) {
    BitSet codes = new BitSet();
    characters.codePoints().forEach(codes::set);
    return (text, at, to) ->
        codes.get(new String(text, at, Utf8.skip(text, at, to, 1) - at, UTF_8).codePointAt(0));
  }

  private static boolean isAmong(byte[] characters, byte[] text, int at, int to) {
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] == text[at]) {
        int length = Utf8.skip(text, at, to, 1) - at;
        if (Arrays.equals(characters, i, i + length, text, at, at + length)) {
          return true;
        }
      }
    }
    return false;
  }

  private static TextOfText pad(Arguments a, boolean left) {
    long size = a.size(1);
    byte[] fill = a.utf8(2, " ");
    int each = Utf8.count(fill, 0, fill.length);
    return (text, from, to, out) -> {
      int end = Utf8.skip(text, from, to, size);
      long missing = each == 0 ? 0 : size - Utf8.count(text, from, end);
      a.makeRoom((double) missing * fill.length / Math.max(1, each));
      out.put(text, from, left ? from : end);
      for (; missing > 0; missing -= each) {
        out.put(fill, 0, Utf8.skip(fill, 0, fill.length, missing));
      }
      out.put(text, from, left ? end : from);
      return true;
    };
  }

  private static TextOfText left(Arguments a) {
    long size = a.whole(1);
    return (text, from, to, out) -> {
      out.put(text, from, Utf8.skip(text, from, to, size));
      return true;
    };
  }

  private static TextOfText right(Arguments a) {
    long size = Math.max(0, a.whole(1));
    return (text, from, to, out) -> {
      out.put(text, Utf8.skip(text, from, to, Utf8.count(text, from, to) - size), to);
      return true;
    };
  }

  private static TextOfText replace(Arguments a) {
    Needle sought = new Needle(a.utf8(1, ""));
    byte[] replacement = a.utf8(2, "");
    return (text, from, to, out) -> {
      if (replacement.length > sought.length()) {
        double growth = replacement.length - sought.length();
        a.makeRoom(to - from + growth * occurrences(text, from, to, sought));
      }
      int start = from;
      for (int at = next(text, start, to, sought); at < to; at = next(text, start, to, sought)) {
        out.put(text, start, at);
        out.put(replacement, 0, replacement.length);
        start = at + sought.length();
      }
      out.put(text, start, to);
      return true;
    };
  }

  private static TextOfText splitPart(Arguments a) {
    long number = a.whole(2);
    if (number == 0) {
      throw SqlError.BAD_ARGUMENT.with("Parts count from 1, or from -1 at the end.");
    }
    Needle separator = new Needle(a.utf8(1, ""));
    return (text, from, to, out) -> {
      long before = number > 0 ? number - 1 : occurrences(text, from, to, separator) + 1 + number;
      int start = from;
      int end = next(text, from, to, separator);
      for (; before > 0 && end < to; before--) {
        start = end + separator.length();
        end = next(text, start, to, separator);
      }
      out.put(text, start, before == 0 ? end : start);
      return true;
    };
  }

  /** Where the sought text next lies, or else the end. Empty text lies nowhere. */
  private static int next(byte[] text, int from, int to, Needle sought) {
    int at = sought.length() == 0 ? -1 : sought.find(text, from, to);
    return at < 0 ? to : at;
  }

  private static int occurrences(byte[] text, int from, int to, Needle sought) {
    int count = 0;
    for (int at = next(text, from, to, sought);
        at < to;
        at = next(text, at + sought.length(), to, sought)) {
      count++;
    }
    return count;
  }
}
